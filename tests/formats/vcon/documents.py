"""Builders of small vCons."""

import base64

from tests.support import DATE, from_vcon


def vcon(*dialogs, **members):
    listed = [{"type": "text", "parties": [0], "body": "Hi"} | dialog for dialog in dialogs]
    return {"uuid": "u", "created_at": DATE, "parties": [{}], "dialog": listed} | members


def conversation(value, **options):
    envelope, counts = from_vcon(value, **options)
    return envelope["conversation"], counts


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def transcribed(*bodies):
    analysis = [{"type": "transcript", "dialog": 0, "body": body} for body in bodies]
    value = vcon({"type": "recording"}, parties=[{"name": "Ann Lee"}, {"name": "Bo"}])
    found, counts = conversation(value | {"analysis": analysis}, transcripts=True)
    return [(m.get("party"), m["content"]) for m in found["messages"]], counts


def deepgram(*paragraphs):
    listed = [{"speaker": s, "start": s, "sentences": [{"text": text}]} for s, text in paragraphs]
    return {"results": {"channels": [{"alternatives": [{"paragraphs": {"paragraphs": listed}}]}]}}
