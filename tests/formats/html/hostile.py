"""A conversation that tries, in every place it can, to run a script or to load something."""

from tests.support import PNG_URI, curt, message


def hostile(address):
    """`address` is where the attempts point."""
    markup = (
        f"\"'></title></style></pre></summary><script>document.title='RAN'</script>"
        f"<img src={address}/img onerror=\"document.title='RAN'\">"
        f'<link rel=stylesheet href={address}/css><iframe src="{address}/frame"></iframe>'
        f'<meta http-equiv=refresh content="0;url={address}/go">'
        "{{ 7 * 7 }} <!-- \ud83d"
    )
    markdown = (
        rf"$$\text{{<script>document.title='RAN'</script>}}$$ \(\href{{{address}}}{{x}}\) "
        rf"\(\text{{<img src={address}/maths>}}\) \(\color{{red}}{{x}}\) </script>"
        f' {address}/"x="y '
        "<!--link index--><!--/text-->\n\n"
        f"{markup}\n\n![remote]({address}/md) [js](javascript:document.title='RAN') <vbscript:x>\n"
        f"[svg](data:image/svg+xml;base64,AAAA) ![odd](data:image/png,x) [near](//example.com)\n\n"
        f'```{markup}\n{markup}\n```\n\n| a |\n|--:|\n| {markup} |\n\n{PNG_URI}" onload="x'
    )
    call = {"id": markup, "name": markup, "arguments": {markup: markup}}
    return curt(
        message(markdown, party=0, images=[f"{address}/listed", markup], kind="image"),
        message(
            markdown,
            "assistant",
            thinking=markdown,
            toolCalls=[call],
            model=markup,
            errorMessage=markup,
        ),
        message(markdown, "tool", toolCallId=markup),
        message(markdown, "tool", toolName=markup, **{markup: markup}),
        id=markup,
        title=markup,
        model=markup,
        vconParties=[{"name": markup}],
    )
