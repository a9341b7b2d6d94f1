"""The MCP server and the retriever for neo4j-graphrag, each with its real client."""

import json
import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters
from neo4j_graphrag.generation import GraphRAG
from neo4j_graphrag.llm import LLMInterface, LLMResponse

from kg_thesaurus import Thesaurus
from kg_thesaurus.errors import RefusedError
from kg_thesaurus.graphrag import ThesaurusRetriever


def converse(options, *calls):
    """The tools by name, and for each call whether it failed and what it said."""

    async def talk():
        arguments = ["-m", "kg_thesaurus", "mcp", *options]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            results = [await client.call_tool(*call) for call in calls]
            return tools, [(result.is_error, result.content[0].text) for result in results]

    return anyio.run(talk)


def deciding(*rows, **others):
    fields = ("word1", "word2", "decision")
    return "decide", {"decisions": [dict(zip(fields, row, strict=True)) for row in rows], **others}


def test_the_server_only_reads_by_default(kgt, themes):
    tools, (related, passages, unknown, decided, astray) = converse(
        ["-t", themes],
        ("related", {"word": "violins", "n": 3}),
        ("retrieve", {"query": "violin", "n": 1}),
        ("related", {"word": "violon"}),
        deciding(("zinc", "pear", "accept")),
        ("related", {"word": "zinc", "thesaurus": "../openapi.json?"}),
    )
    assert {"concept", "retrieve", "suggestions", "hierarchy", "thesauri"} <= tools.keys()
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools.values())
    assert tools["related"].input_schema["required"] == ["word"]
    assert json.loads(related[1]) == kgt("related", "violin", "-n", 3, "-t", themes, "--json").rows
    assert "violin" in json.loads(passages[1])[0]["passage"]
    assert unknown[0] and "violin" in unknown[1] and decided[0] and astray[0]


def test_a_models_decisions_are_marked_and_undone_together(kgt, synced):
    def run(*arguments):
        return kgt(*arguments, "-t", synced)

    run("reject", "zinc", "copper", "--author", "Ann")
    _, results = converse(
        ["-t", synced, "--write", "--author", "helper"],
        deciding(("pear", "plum", "synonym"), ("violin", "music", "broader")),
        deciding(
            ("fiddle", "", "add"), ("fiddle", "violin", "synonym"), ("ore", "Rock.", "define")
        ),
        deciding(("zinc", "copper", "synonym")),
        deciding(("loan", "debt", "synonym"), author="Ann"),
    )
    assert [failed for failed, _ in results] == [False, False, True, True]
    assert {row["by"] for row in run("decisions", "--models", "--json").rows} == {"helper (model)"}
    run("accept", "pear", "plum", "--synonym", "--author", "Ann")
    assert run("undo", "--models").status == 0
    left = [(row["decision"], row["by"]) for row in run("decisions", "--json").rows]
    assert sorted(left) == [("reject", "Ann"), ("synonym", "Ann")]


@pytest.mark.parametrize(
    "row",
    [
        ("zinc", "copper", "clear"),
        ("zinc", "copper", "not synonym"),
        ("ore", "Something else.", "define"),
        ("ore", "", "not define"),
        ("plum", "", "add"),
        ("zinc", "", "remove"),
        ("zinc", "iron", "merge"),
    ],
)
def test_a_model_never_overrules_a_person(synced, row):
    with Thesaurus.open(synced, author="Ann") as ann:
        ann.decide(
            [("zinc", "copper", "synonym"), ("ore", "Rock.", "define"), ("plum", "", "remove")]
        )
        before = ann.decisions()
        with Thesaurus.open(synced, author="it (model)") as model, pytest.raises(RefusedError):
            model.decide([("pear", "apple", "accept"), row])
        assert ann.decisions() == before


class Echo(LLMInterface):
    """Stands in for a language model, and answers with its prompt."""

    def invoke(self, input, *_, **__):
        return LLMResponse(content=str(input))

    async def ainvoke(self, input, *_, **__):
        return self.invoke(input)


def test_graphrag_is_given_the_passages(themes):
    with Thesaurus.open(themes) as source:
        rag = GraphRAG(ThesaurusRetriever(source), Echo("echo"))
        result = rag.search("violin concert", retriever_config={"top_k": 2}, return_context=True)
        wanted = source.retrieve("violin concert", n=2)
    assert [item.metadata["document"] for item in result.retriever_result.items] == [
        row.document for row in wanted
    ]
    assert all(row.passage in result.answer for row in wanted)
