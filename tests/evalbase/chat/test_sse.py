import asyncio
import random

from evalbase.chat.stream import Event, read_events


async def events_in(*chunks):
    async def source():
        for chunk in chunks:
            yield chunk

    return [event async for event in read_events(source())]


def test_fields_comments_and_an_unended_last_event():
    stream = b"\xef\xbb\xbfdata:a\n\n: ping\n\nevent: lost\n\nid: 1\nevent: end\ndata:  b\ndata\n\ndata: c"
    assert asyncio.run(events_in(stream)) == [Event("a"), Event(" b\n", "end"), Event("c")]


def test_events_survive_any_line_end_and_any_cut():
    async def check(chance):
        for _ in range(500):
            texts = [
                "".join(chance.choices("a :\n你😀\u2028\x85\x0c", k=chance.randrange(8))) for _ in range(3)
            ]
            stream = "".join("data: " + text.replace("\n", "\ndata: ") + "\n\n" for text in texts)
            data = stream.replace("\n", chance.choice(["\n", "\r", "\r\n"])).encode()
            cuts = sorted(chance.choices(range(len(data)), k=12))
            chunks = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
            assert await events_in(*chunks) == [Event(text) for text in texts]

    asyncio.run(check(random.Random(0)))
