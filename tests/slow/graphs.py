"""Loads `relata extract`'s graph files in NetworkX and rdflib. The argument is the relata command."""

import io
import json
import subprocess
import sys

import networkx
import rdflib

RELATA = [sys.argv[1], "extract", "--examples", "examples/companies/examples.jsonl", "--format"]
FIRM = 'Ben & <Co> "Ltd" 🙂'
TEXTS = [f"Ada Brandt founded {FIRM}\x01 in May.", f"ada brandt founded {FIRM} long ago."]
ENTITIES = [{"start": 0, "end": 10, "type": "a person"}, {"start": 19, "end": 19 + len(FIRM)}]
ROWS = "\n".join(json.dumps({"text": text, "entities": ENTITIES}) for text in TEXTS).encode()


def extract(form):
    return subprocess.check_output([*RELATA, form, "--none-rate", "0.5"], input=ROWS)


graph = networkx.read_graphml(io.BytesIO(extract("graphml")))
[(head, tail, edge)] = graph.edges(data=True)
assert [graph.nodes[head]["label"], edge["relation"], graph.nodes[tail]["label"]] == ["Ada Brandt", "founded", FIRM]
assert [row["sentence"]["text"] for row in json.loads(edge["evidence"])] == TEXTS

triples = rdflib.Graph().parse(data=extract("turtle"), format="turtle")
[(head, tail)] = triples.subject_objects(rdflib.URIRef("urn:relata:relation:founded"))
assert [str(triples.value(node, rdflib.RDFS.label)) for node in (head, tail)] == ["Ada Brandt", FIRM]
assert sorted(map(str, triples.objects(None, rdflib.URIRef("urn:relata:term:sentence")))) == TEXTS
print("NetworkX and rdflib read the same fact, with both sentences.")
