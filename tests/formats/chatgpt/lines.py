"""Build the conversations of a ChatGPT export."""

from tests.support import read, save


def turn(role, *parts, content=None, **members):
    content = content or {"content_type": "text", "parts": list(parts)}
    return {"author": {"role": role}, "content": content, "status": "done"} | members


def chat(*chain, **members):
    mapping = {"0": {"message": None}}
    mapping |= {str(n): {"parent": str(n - 1), "message": t} for n, t in enumerate(chain, 1)}
    return {"id": "c", "title": None, "current_node": str(len(chain)), "mapping": mapping} | members


def convert(value, **options):
    (found,), counts = read(save("conversations.json", [value]), **options)
    return found, counts


def pictured(*ids):
    return chat(
        turn("user", *({"content_type": "image_asset_pointer", "asset_pointer": i} for i in ids))
    )
