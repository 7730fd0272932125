"""ChatGPT data exports, and the conversations.json that importers of those accept."""
