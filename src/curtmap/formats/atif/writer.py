"""ATIF 1.7 as an output. What it has no field for goes in `extra`, so that it reads back whole."""

import re

from attrs import evolve

from curtmap.context import Context, take_notices
from curtmap.conversation import fields, results
from curtmap.conversation.document import as_archived, outer_members
from curtmap.conversation.tokens import tokens_of
from curtmap.errors import InputError
from curtmap.formats.atif.images import URI, ImageFiles, as_bytes, media_in
from curtmap.formats.atif.kept import KEY, Members, difference, keep, kept_in
from curtmap.formats.atif.to_curt import (
    CACHE_WRITES,
    Turn,
    chain_to_curt,
    given_by,
    id_of,
    outer_given_by,
)
from curtmap.importing.content import decoded_container
from curtmap.importing.hooks import Imported
from curtmap.wire.hooks import structure, unstructure
from curtmap.wire.reading import loads
from curtmap.wire.times import date_milliseconds, format_date
from curtmap.wire.values import Json
from curtmap.writing import Archived, ArchiveWriter
from curtmap_models import atif as models
from curtmap_models.curt import Conversation, Envelope, Message

_UNKNOWN = "unknown"
_IMAGE = re.compile(rf"(?:\A|\n\n){URI.pattern}(?=\n\n|\Z)")


class AtifWriter(ArchiveWriter):
    name = "atif"
    extensions = (".json",)
    beside = ImageFiles()

    def write(self, curt: Envelope, context: Context) -> bytes:
        conversation = curt.conversation
        agent = _agent(conversation)
        steps = _steps(conversation.messages, agent) or [_filler(1)]
        root = models.Trajectory(
            schema_version="ATIF-v1.7",
            session_id=fields.leader_id(conversation) or conversation.id,
            trajectory_id=conversation.id,
            agent=agent,
            steps=steps,
            notes=_of_type(conversation.extras.get("notes"), str),
            final_metrics=_final_metrics(steps),
            extra=_extra_of(conversation),
        )
        members = unstructure(evolve(conversation, messages=[]))
        del members["id"], members["messages"]
        kept = difference(members, outer_given_by(root, keep_private=False))
        keep(root, evolve(kept, envelope=outer_members(curt)[0]))
        return as_bytes(unstructure(root))

    def read_back(self, data: bytes) -> Archived:
        value, context = loads(data), Context()
        root = structure(value, models.Trajectory)
        if not kept_in(root):
            raise InputError("a trajectory that curtmap did not write")
        curt = chain_to_curt([root], id_of(root), context)
        # A file that a person has added to, or that lacks an image, must not be written anew.
        has_more = root.subagent_trajectories or root.continued_trajectory_ref or root.agent.extra
        has_images = all(fields.is_inline_image(media["path"]) for media in media_in(value))
        is_whole = has_images and not (has_more or take_notices(context))
        return as_archived(curt, data)._replace(is_whole=is_whole)


def _agent(conversation: Conversation) -> models.Agent:
    name, version = (
        _of_type(conversation.extras.get(key), str) for key in ("agentName", "agentVersion")
    )
    tools = [tool for tool in fields.offered_tools(conversation) if isinstance(tool, dict)]
    return models.Agent(
        name=name or fields.source_format(conversation) or _UNKNOWN,
        version=version or _UNKNOWN,
        model_name=fields.main_model(conversation),
        tool_definitions=[tool for tool in tools if "function" in tool] or None,
    )


def _steps(messages: list[Message], agent: models.Agent) -> list[models.Step]:
    """Make a step of each message, except that a result goes in the step of its call."""
    steps: list[models.Step] = []
    replies: dict[int, models.Step] = {}
    rank = 0
    for index, (message, calls, answers, _) in enumerate(results.steps(messages)):
        if message.role != "tool":
            step, rank = _step(message, calls, len(steps) + 1), 0
            steps.append(step)
            as_read = step
            if message.role == "assistant":
                replies[index] = step
                as_read = evolve(step, model_name=step.model_name or agent.model_name)
            keep(step, _difference(message, as_read))
            continue
        result = models.Result(content=_content(message.content), extra=_extra_of(message))
        if fields.is_error(message) and not (result.extra or {}).get("tool_result_is_error"):
            result.extra = (result.extra or {}) | {"is_error": True}
        if answers and (owner := replies.get(answers[0])) and owner.tool_calls:
            result.source_call_id = owner.tool_calls[answers[1]].tool_call_id
        elif steps and steps[-1].source == "agent":
            owner = steps[-1]
        else:
            owner, rank = _filler(len(steps) + 1), 0
            steps.append(owner)
        kept = _difference(message, result)
        if later := len(steps) - (owner.step_id or 0):
            kept.steps_later, kept.rank = later, rank
        keep(result, kept)
        rank += 1
        owner.observation = owner.observation or models.Observation()
        owner.observation.results = owner.observation.results or []
        owner.observation.results.append(result)
    return steps


def _difference(message: Message, turn: Turn) -> models.Kept:
    return difference(unstructure(message), given_by(Imported(turn, "", 0, False, Context())))


def _filler(number: int) -> models.Step:
    step = models.Step(step_id=number, source="system", message="")
    keep(step, models.Kept(is_filler=True))
    return step


def _step(message: Message, calls: list[fields.Call], number: int) -> models.Step:
    time = date_milliseconds(message.timestamp)
    step = models.Step(
        step_id=number,
        timestamp=format_date(time) if time else None,
        source="agent" if message.role == "assistant" else message.role,
        message=_content(message.content),
        is_copied_context=("copiedFrom" in message.extras) or None,
        extra=_extra_of(message),
    )
    if message.role == "assistant":
        step.model_name, step.reasoning_content = message.model, message.thinking
        step.reasoning_effort = _of_type(message.extras.get("reasoningEffort"), str)
        step.tool_calls = _calls(calls, number) or None
        step.metrics = None if step.is_copied_context else _metrics(message)
    return step


def _calls(calls: list[fields.Call], number: int) -> list[models.Call]:
    """Give each call what ATIF requires: an id of its own, a name, and an object of arguments."""
    made: list[models.Call] = []
    taken: set[str] = set()
    for position, (id_, name, arguments) in enumerate(calls, 1):
        id_ = id_ if id_ and id_ not in taken else f"call-{number}-{position}"
        taken.add(id_)
        if not isinstance(value := decoded_container(arguments), dict):
            value = {} if arguments is None else {"input": arguments}
        made.append(models.Call(tool_call_id=id_, function_name=name or _UNKNOWN, arguments=value))
    return made


def _content(text: str) -> str | list[models.Part]:
    parts, start = [], 0
    for image in _IMAGE.finditer(text):
        media = models.Media(media_type=f"image/{image[1]}", path=image[0].lstrip())
        parts += [models.Part(type="text", text=text[start : image.start()])]
        parts += [models.Part(type="image", source=media)]
        start = image.end() + 2
    parts.append(models.Part(type="text", text=text[start:]))
    return [part for part in parts if part.text or part.source] if start else text


def _metrics(message: Message) -> models.Metrics | None:
    metrics = models.Metrics(cost_usd=fields.amount(message.cost))
    if tokens := tokens_of(message):
        prompt = fields.total((tokens.input, tokens.cache_read, tokens.cache_write))
        metrics.prompt_tokens, metrics.completion_tokens, metrics.cached_tokens = (
            None if count is None else int(count)
            for count in (prompt, tokens.output, tokens.cache_read)
        )
        if tokens.cache_write is not None:
            metrics.extra = {CACHE_WRITES[0]: tokens.cache_write}
    return None if metrics == models.Metrics() else metrics


def _final_metrics(steps: list[models.Step]) -> Members:
    totals = {
        f"total_{name}": fields.total(getattr(step.metrics, name, None) for step in steps)
        for name in ("prompt_tokens", "completion_tokens", "cached_tokens", "cost_usd")
    }
    return {k: v for k, v in totals.items() if v is not None} | {"total_steps": len(steps)}


def _extra_of(part: Message | Conversation) -> Members | None:
    """Return the `extra` that another program's trajectory had."""
    extra = _of_type(part.extras.get("atifExtra"), dict) or {}
    return {name: value for name, value in extra.items() if name != KEY} or None


def _of_type(value: Json, kind: type) -> Json:
    return value if isinstance(value, kind) else None


WRITER = AtifWriter()
