//! Triples merged into a graph, as GraphML or Turtle.

use std::collections::HashMap;
use std::io::{self, Write};

use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{BlankNode, Literal, NamedNode, NamedOrBlankNode, Term};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde::Serialize;
use serde_json::Value;

use crate::Relation;

/// What is escaped in the last part of an IRI.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[derive(Debug, Serialize)]
struct Node {
    label: String,
    r#type: Option<String>,
}

#[derive(Debug, Serialize)]
struct Edge {
    /// Indices of nodes.
    head: usize,
    tail: usize,
    relation: String,
    /// The greatest among its evidence.
    confidence: f64,
    /// The rows that state it.
    evidence: Vec<Value>,
}

/// One node for each name, whatever its letter case and spacing, and one edge for each fact, with all of its evidence.
#[derive(Debug, Default, Serialize)]
pub struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    #[serde(skip)]
    symmetric: Vec<String>,
    #[serde(skip)]
    node_indices: HashMap<String, usize>,
    #[serde(skip)]
    edge_indices: HashMap<(usize, usize, String), usize>,
}

impl Graph {
    /// An empty graph. A symmetric relation's two directions will be one edge.
    pub fn new(relations: &[Relation]) -> Self {
        let symmetric =
            relations.iter().filter(|relation| relation.symmetric).map(|relation| relation.name.clone()).collect();
        Self { symmetric, ..Self::default() }
    }

    /// Adds a row of output. A row with no relation adds nothing.
    pub fn add(&mut self, row: Value) {
        let Some(relation) = row["relation"].as_str().map(str::to_owned) else { return };
        let (head, tail) = (self.node(&row["head"]), self.node(&row["tail"]));
        let ends = if self.symmetric.contains(&relation) { (head.min(tail), head.max(tail)) } else { (head, tail) };
        let index = *self.edge_indices.entry((ends.0, ends.1, relation.clone())).or_insert_with(|| {
            self.edges.push(Edge { head, tail, relation, confidence: 0.0, evidence: Vec::new() });
            self.edges.len() - 1
        });
        let edge = &mut self.edges[index];
        edge.confidence = edge.confidence.max(row["confidence"].as_f64().unwrap_or(0.0));
        edge.evidence.push(row);
    }

    fn node(&mut self, mention: &Value) -> usize {
        let label = mention["text"].as_str().unwrap_or("").split_whitespace().collect::<Vec<_>>().join(" ");
        *self.node_indices.entry(label.to_lowercase()).or_insert_with(|| {
            self.nodes.push(Node { label, r#type: mention["type"].as_str().map(str::to_owned) });
            self.nodes.len() - 1
        })
    }

    /// Writes GraphML. An edge's `evidence` is its rows, as a JSON array.
    pub fn write_graphml(&self, output: impl Write) -> io::Result<()> {
        const KEYS: [(&str, &str, &str); 6] = [
            ("node", "label", "string"),
            ("node", "type", "string"),
            ("edge", "relation", "string"),
            ("edge", "confidence", "double"),
            ("edge", "count", "int"),
            ("edge", "evidence", "string"),
        ];
        let mut writer = Writer::new_with_indent(output, b' ', 2);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let root = writer.create_element("graphml").with_attribute(("xmlns", "http://graphml.graphdrawing.org/xmlns"));
        root.write_inner_content(|writer| {
            for (owner, name, kind) in KEYS {
                writer
                    .create_element("key")
                    .with_attributes([("id", name), ("for", owner), ("attr.name", name), ("attr.type", kind)])
                    .write_empty()?;
            }
            writer
                .create_element("graph")
                .with_attribute(("edgedefault", "directed"))
                .write_inner_content(|writer| self.graphml_items(writer))
                .map(drop)
        })?;
        writer.into_inner().write_all(b"\n")
    }

    fn graphml_items(&self, writer: &mut Writer<impl Write>) -> io::Result<()> {
        let mut item = |name, attributes: &[(&str, String)], data: &[(&str, Option<String>)]| {
            let element = writer
                .create_element(name)
                .with_attributes(attributes.iter().map(|(key, value)| (*key, value.as_str())));
            let written = element.write_inner_content(|writer| {
                for (key, text) in data.iter().filter_map(|(key, text)| Some((*key, text.as_ref()?))) {
                    // XML 1.0 has no way to write these.
                    let text = text.replace(
                        |character| character < ' ' || ('\u{fffe}'..='\u{ffff}').contains(&character),
                        "\u{fffd}",
                    );
                    writer
                        .create_element("data")
                        .with_attribute(("key", key))
                        .write_text_content(BytesText::new(&text))?;
                }
                Ok(())
            });
            written.map(drop)
        };
        for (index, node) in self.nodes.iter().enumerate() {
            item(
                "node",
                &[("id", format!("n{index}"))],
                &[("label", Some(node.label.clone())), ("type", node.r#type.clone())],
            )?;
        }
        for edge in &self.edges {
            let data = [
                ("relation", Some(edge.relation.clone())),
                ("confidence", Some(edge.confidence.to_string())),
                ("count", Some(edge.evidence.len().to_string())),
                ("evidence", Some(serde_json::to_string(&edge.evidence)?)),
            ];
            item("edge", &[("source", format!("n{}", edge.head)), ("target", format!("n{}", edge.tail))], &data)?;
        }
        Ok(())
    }

    /// Writes Turtle: each fact as a triple, and as an `rdf:Statement` that carries its evidence.
    pub fn write_turtle(&self, output: impl Write) -> io::Result<()> {
        let iri = |kind: &str, name: &str| {
            NamedNode::new_unchecked(format!("urn:relata:{kind}:{}", utf8_percent_encode(name, ESCAPED)))
        };
        let entity =
            |index: usize| iri("entity", &self.nodes[index].label.to_lowercase().replace('_', "__").replace(' ', "_"));
        let prefixes = [
            ("entity", "urn:relata:entity:"),
            ("relation", "urn:relata:relation:"),
            ("relata", "urn:relata:term:"),
            ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
            ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
        ];
        let serializer = prefixes
            .into_iter()
            .try_fold(oxttl::TurtleSerializer::new(), |serializer, (name, iri)| serializer.with_prefix(name, iri));
        let mut writer = serializer.map_err(io::Error::other)?.for_writer(output);
        let mut say = |subject: NamedOrBlankNode, predicate: NamedNode, object: Term| {
            writer.serialize_triple(&oxrdf::Triple::new(subject, predicate, object))
        };
        for (index, node) in self.nodes.iter().enumerate() {
            say(entity(index).into(), rdfs::LABEL.into(), Literal::from(node.label.as_str()).into())?;
            node.r#type
                .iter()
                .try_for_each(|kind| say(entity(index).into(), rdf::TYPE.into(), iri("term", kind).into()))?;
        }
        for (index, edge) in self.edges.iter().enumerate() {
            let (relation, fact) = (iri("relation", &edge.relation), BlankNode::new_unchecked(format!("fact{index}")));
            say(entity(edge.head).into(), relation.clone(), entity(edge.tail).into())?;
            let parts = [
                (rdf::TYPE, rdf::STATEMENT.into()),
                (rdf::SUBJECT, entity(edge.head)),
                (rdf::PREDICATE, relation),
                (rdf::OBJECT, entity(edge.tail)),
            ];
            parts
                .into_iter()
                .try_for_each(|(predicate, object)| say(fact.clone().into(), predicate.into(), object.into()))?;
            say(fact.clone().into(), iri("term", "confidence"), Literal::from(edge.confidence).into())?;
            for (number, row) in edge.evidence.iter().enumerate() {
                let evidence = BlankNode::new_unchecked(format!("fact{index}_{number}"));
                say(fact.clone().into(), iri("term", "evidence"), evidence.clone().into())?;
                let sentence = &row["sentence"];
                for (name, value) in [
                    ("document", &row["id"]),
                    ("sentence", &sentence["text"]),
                    ("start", &sentence["start"]),
                    ("end", &sentence["end"]),
                ] {
                    let literal = value.as_i64().map(Literal::from).or_else(|| value.as_str().map(Literal::from));
                    literal
                        .into_iter()
                        .try_for_each(|literal| say(evidence.clone().into(), iri("term", name), literal.into()))?;
                }
            }
        }
        writer.finish().map(drop)
    }
}
