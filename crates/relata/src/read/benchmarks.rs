//! The JSON forms of public data sets, turned into our own rows. Each is known by its fields.

use std::ops::Range;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{Place, Row};
use crate::text::Unit;
use crate::{Error, Result};

/// Whether a document is FewRel's map from each relation to its rows.
pub(super) fn is_fewrel(document: &Value) -> bool {
    document.as_object().and_then(|map| map.values().next()).is_some_and(|rows| rows[0]["tokens"].is_array())
}

pub(super) fn fewrel_rows(document: Value) -> Vec<Value> {
    let mut all = Vec::new();
    let Value::Object(map) = document else { return all };
    for (relation, rows) in map {
        for mut row in if let Value::Array(rows) = rows { rows } else { vec![rows] } {
            if let Some(fields) = row.as_object_mut() {
                fields.insert("relation".to_owned(), relation.as_str().into());
            }
            all.push(row);
        }
    }
    all
}

/// The rows in one JSON value: one, or one for each sentence of a DocRED document.
pub(super) fn rows(place: Place, value: Value) -> Vec<Row> {
    let pair = |converted: Result<Value>| {
        let mut row = converted?;
        for field in ["id", "relation"].into_iter().filter(|&field| value.get(field).is_some()) {
            row[field] = value[field].clone();
        }
        Ok(vec![row])
    };
    let converted = if value["vertexSet"].is_array() {
        docred(&value)
    } else if value["subj_start"].is_number() {
        pair(tacred(&value))
    } else if value["h"].is_array() {
        pair(fewrel(&value))
    } else if value["h"]["pos"].is_array() {
        pair(opennre(&value))
    } else {
        Ok(vec![value])
    };
    match converted {
        Ok(rows) => rows.into_iter().map(|row| Row::new(place, row, Unit::CodePoints)).collect(),
        Err(error) => vec![Row::failed(place, error)],
    }
}

/// Tokens joined by spaces.
struct Joined {
    text: String,
    /// Where each token starts, in code points, and where one more would.
    starts: Vec<usize>,
}

impl Joined {
    fn new(tokens: &[String]) -> Self {
        const BRACKETS: [(&str, &str); 6] =
            [("-LRB-", "("), ("-RRB-", ")"), ("-LSB-", "["), ("-RSB-", "]"), ("-LCB-", "{"), ("-RCB-", "}")];
        let plain = |token: &'_ String| {
            BRACKETS.iter().find(|(name, _)| name == token).map_or(token.clone(), |(_, plain)| (*plain).to_owned())
        };
        let tokens: Vec<String> = tokens.iter().map(plain).collect();
        let mut starts = vec![0];
        for token in &tokens {
            starts.push(starts[starts.len() - 1] + token.chars().count() + 1);
        }
        Self { text: tokens.join(" "), starts }
    }

    fn mention(&self, tokens: Range<usize>, kind: Option<&str>) -> Result<Value> {
        if tokens.is_empty() || tokens.end >= self.starts.len() {
            return Err(Error::wrong("a mention's tokens", "some of the sentence's", format!("{tokens:?}")));
        }
        Ok(json!({"start": self.starts[tokens.start], "end": self.starts[tokens.end] - 1, "type": kind}))
    }

    fn pair(&self, head: Range<usize>, tail: Range<usize>, kinds: [Option<&str>; 2]) -> Result<Value> {
        Ok(json!({"text": self.text, "head": self.mention(head, kinds[0])?, "tail": self.mention(tail, kinds[1])?}))
    }
}

fn fewrel(row: &Value) -> Result<Value> {
    /// A name, an id, and the token indices of each occurrence.
    type Entity = (IgnoredAny, IgnoredAny, Vec<Vec<usize>>);
    #[derive(Deserialize)]
    struct FewRel {
        tokens: Vec<String>,
        h: Entity,
        t: Entity,
    }
    let row = FewRel::deserialize(row)?;
    let occurrences = |entity: &Entity| {
        let mut all: Vec<_> =
            entity.2.iter().filter_map(|tokens| Some(*tokens.first()?..tokens.last()?.checked_add(1)?)).collect();
        all.retain(|tokens| !tokens.is_empty());
        all.sort_by_key(|tokens| tokens.start);
        all.dedup_by(|next, last| next.start < last.end);
        all
    };
    let closest = crate::text::closest(&occurrences(&row.h), &occurrences(&row.t));
    let (head, tail) = closest
        .ok_or_else(|| Error::wrong("\"h\" and \"t\"", "two different lists of tokens", format!("{:?}", row.h.2)))?;
    Joined::new(&row.tokens).pair(head, tail, [None; 2])
}

fn opennre(row: &Value) -> Result<Value> {
    let range = |role: &str| <(usize, usize)>::deserialize(&row[role]["pos"]).map(|(start, end)| start..end);
    let (head, tail) = (range("h")?, range("t")?);
    match row.get("token") {
        Some(tokens) => Joined::new(&Vec::deserialize(tokens)?).pair(head, tail, [None; 2]),
        None => Ok(json!({"text": row["text"], "head": head, "tail": tail})),
    }
}

fn tacred(row: &Value) -> Result<Value> {
    #[derive(Deserialize)]
    struct Tacred {
        token: Vec<String>,
        subj_start: u16,
        subj_end: u16,
        obj_start: u16,
        obj_end: u16,
    }
    let kinds = ["subj_type", "obj_type"].map(|field| row[field].as_str());
    let row = Tacred::deserialize(row)?;
    let inclusive = |start: u16, end: u16| usize::from(start)..usize::from(end) + 1;
    Joined::new(&row.token).pair(inclusive(row.subj_start, row.subj_end), inclusive(row.obj_start, row.obj_end), kinds)
}

/// A relation counts in a sentence that holds both entities and is among its evidence. In any
/// other sentence that holds both, the pair is unsure.
fn docred(document: &Value) -> Result<Vec<Value>> {
    #[derive(Deserialize)]
    struct Vertex {
        sent_id: usize,
        pos: (usize, usize),
        r#type: Option<String>,
    }
    #[derive(Deserialize)]
    struct Label {
        h: usize,
        t: usize,
        r: String,
        #[serde(default)]
        evidence: Vec<usize>,
    }
    #[derive(Deserialize)]
    struct DocRed {
        title: Option<String>,
        sents: Vec<Vec<String>>,
        #[serde(rename = "vertexSet")]
        entities: Vec<Vec<Vertex>>,
        labels: Option<Vec<Label>>,
    }
    let document = DocRed::deserialize(document)?;
    let sentence = |(number, tokens): (usize, &Vec<String>)| {
        let joined = Joined::new(tokens);
        let all = document
            .entities
            .iter()
            .enumerate()
            .flat_map(|(entity, vertices)| vertices.iter().map(move |vertex| (entity, vertex)));
        let mut here: Vec<_> = all.filter(|(_, vertex)| vertex.sent_id == number).collect();
        here.sort_by_key(|(_, vertex)| vertex.pos);
        here.dedup_by_key(|(_, vertex)| vertex.pos);
        let entities =
            here.iter().map(|(_, vertex)| joined.mention(vertex.pos.0..vertex.pos.1, vertex.r#type.as_deref()));
        let id = document.title.as_ref().map(|title| format!("{title}#{}", number + 1));
        let mut row = json!({"id": id, "text": joined.text, "entities": entities.collect::<Result<Vec<_>>>()?});
        let Some(labels) = &document.labels else { return Ok(row) };
        let of = |entity: usize| {
            here.iter().enumerate().filter(move |(_, mention)| mention.0 == entity).map(|(index, _)| index)
        };
        let (mut facts, mut unsure) = (Vec::new(), Vec::new());
        for label in labels.iter().filter(|label| label.h != label.t) {
            let list = if label.evidence.contains(&number) { &mut facts } else { &mut unsure };
            list.extend(of(label.h).flat_map(|head| {
                of(label.t).map(move |tail| json!({"head": head, "tail": tail, "relation": label.r}))
            }));
        }
        (row["relations"], row["unsure"]) = (facts.into(), unsure.into());
        Ok(row)
    };
    document.sents.iter().enumerate().map(sentence).collect()
}
