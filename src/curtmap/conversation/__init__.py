"""What the formats share about the .curt model: building one, its fields, names and branches."""
