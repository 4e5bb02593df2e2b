//! What `classify` answers.

use relata::{Example, Relation, read};

use crate::{COMPANIES, MODEL, answers, examples_in, file, learn, pair, pairs_of, relation, task};

#[test]
fn the_ready_tasks_get_their_answers() {
    let expected: [(&str, &[&str]); 3] = [
        ("companies", &["founded", "works for", "acquired", "based in", "none", "none"]),
        ("medicine", &["treats", "has side effect", "interacts with", "treats", "none"]),
        ("software", &["depends on", "written in", "maintained by", "none"]),
    ];
    for (name, expected) in expected {
        let found = answers(&learn(&MODEL, name), &pairs_of(name));
        assert_eq!(
            found.iter().map(|answer| answer.relation.as_deref().unwrap_or("none")).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn sharing_a_sentence_is_no_relation() {
    let mut examples = task("companies").0;
    examples.retain(|example| example.relation.as_deref() == Some("works for"));
    let classifier = MODEL.learn(&examples, &[]).unwrap();
    assert_eq!(relation(&classifier, "[Mara Quill] walked past the {Oberon Bank} tower."), "none");
    assert_eq!(relation(&classifier, "[Mara Quill] is a teller at {Oberon Bank}."), "works for");
}

#[test]
fn direction_counts_unless_a_relation_is_symmetric() {
    assert_eq!(relation(&COMPANIES, "[Ada Brandt] founded {Lumen Works}."), "founded");
    assert_ne!(relation(&COMPANIES, "{Ada Brandt} founded [Lumen Works]."), "founded");
    assert_eq!(relation(&COMPANIES, "[Corvo] bought {Lumen Works}."), "acquired");
    assert_ne!(relation(&COMPANIES, "{Corvo} bought [Lumen Works]."), "acquired");
    let medicine = learn(&MODEL, "medicine");
    for text in ["[Lithium] interacts with {ibuprofen}.", "{Lithium} interacts with [ibuprofen]."] {
        assert_eq!(relation(&medicine, text), "interacts with");
    }
}

#[test]
fn a_space_before_the_full_stop_changes_nothing() {
    let found = answers(&COMPANIES, &[pair("[Tom] works for {Acme}."), pair("[Tom] works for {Acme} .")]);
    assert_eq!(found[0].relation.as_deref(), Some("works for"));
    assert_eq!(found[0], found[1]);
}

/// The examples of the first `count` relations of a field, named r1, r2 and so on.
fn numbered(count: usize) -> Vec<Vec<Example>> {
    let all = examples_in(&file("data/law.jsonl")).unwrap();
    let relations = read::relations(&file("data/law.relations.json")).unwrap();
    let of = |(relation, number): (Relation, usize)| {
        let mut own: Vec<_> = all.iter().filter(|example| example.relation.as_ref() == Some(&relation.name)).collect();
        own.dedup_by_key(|example| example.pair.text());
        own.into_iter().map(|example| example.pair.clone().labelled(&format!("r{number}"))).collect()
    };
    relations.into_iter().take(count).zip(1..).map(of).collect()
}

#[test]
fn any_schema_works() {
    for sizes in [vec![1], vec![200], vec![1, 200], (0..30).map(|index| 1 + index % 8).collect()] {
        let groups = numbered(sizes.len());
        let examples: Vec<_> = groups
            .iter()
            .zip(&sizes)
            .flat_map(|(group, &size)| group[2..].iter().cycle().take(size))
            .cloned()
            .collect();
        let held: Vec<_> = groups.iter().flat_map(|group| &group[..2]).collect();
        let found = answers(
            &MODEL.learn(&examples, &[]).unwrap(),
            &held.iter().map(|example| example.pair.clone()).collect::<Vec<_>>(),
        );
        let right = found.iter().zip(&held).filter(|(answer, example)| answer.relation == example.relation).count();
        assert!(2 * right >= held.len(), "{right} of {} with {sizes:?}", held.len());
        assert!(found.iter().all(|answer| answer.scores.len() == sizes.len()));
    }
}

#[test]
fn meaningless_names_are_not_read() {
    let scores = |name: fn(usize) -> String| {
        let examples =
            task("companies").0.into_iter().enumerate().map(|(index, example)| example.pair.labelled(&name(index / 5)));
        let classifier = MODEL.learn(&examples.collect::<Vec<_>>(), &[]).unwrap();
        answers(&classifier, &pairs_of("companies")).into_iter().map(|answer| answer.scores).collect::<Vec<_>>()
    };
    assert_eq!(scores(|number| format!("r{number}")), scores(|number| format!("Relation_{}", 9 - number)));
}

#[test]
fn an_example_asked_back_is_sure_of_itself() {
    let examples: Vec<_> = numbered(30).into_iter().flat_map(|group| group.into_iter().take(3)).collect();
    let pairs: Vec<_> = examples.iter().map(|example| example.pair.clone()).collect();
    for (index, answer) in answers(&MODEL.learn(&examples, &[]).unwrap(), &pairs).into_iter().enumerate() {
        assert_eq!((&answer.relation, answer.nearest), (&examples[index].relation, Some(index)));
        assert!(answer.confidence > 0.9, "{answer:?}");
    }
}

#[test]
fn a_none_example_corrects_its_paraphrases_too() {
    let (mut examples, relations) = task("companies");
    let wrong = "[Noor Aziz] is a consultant to {Finch Pay}.";
    assert_eq!(relation(&COMPANIES, wrong), "works for");
    examples.push(pair(wrong).labelled("none"));
    let corrected = MODEL.learn(&examples, &relations).unwrap();
    assert_eq!(relation(&corrected, wrong), "none");
    assert_eq!(relation(&corrected, "[Noor Aziz] is an adviser to {Finch Pay}."), "none");
    assert_eq!(relation(&corrected, "[Noor Aziz] works for {Finch Pay}."), "works for");
    assert_eq!(relation(&corrected, "[Erik Holm] is a teller at {Oberon Bank}."), "works for");
}

#[test]
fn order_changes_no_score() {
    let (mut examples, mut relations) = task("companies");
    examples.reverse();
    examples.rotate_left(7);
    relations.reverse();
    let pairs = pairs_of("companies");
    for (shuffled, given) in
        answers(&MODEL.learn(&examples, &relations).unwrap(), &pairs).iter().zip(answers(&COMPANIES, &pairs))
    {
        assert!(
            shuffled.scores.iter().rev().zip(given.scores).all(|(shuffled, given)| (shuffled - given).abs() < 1e-12)
        );
    }
}

#[test]
fn a_batch_changes_no_answer() {
    let pairs = pairs_of("companies");
    let alone: Vec<_> = pairs.iter().map(|pair| COMPANIES.classify(pair).unwrap()).collect();
    assert_eq!(answers(&COMPANIES, &pairs), alone);
    let among_others = answers(&COMPANIES, &[pairs_of("medicine"), pairs, pairs_of("software")].concat());
    assert_eq!(among_others[5..11], alone);
}

#[test]
fn descriptions_alone_are_enough() {
    let classifier = MODEL.learn(&[], &task("companies").1).unwrap();
    let answer = classifier.classify(&pair("[Finch Pay] has its headquarters in {Dublin}.")).unwrap();
    assert_eq!((answer.relation.as_deref(), answer.nearest), (Some("based in"), None));
    assert_eq!(relation(&classifier, "[Corvo] bought {Lumen Works}."), "acquired");
}

#[test]
fn a_task_needs_something_to_learn_from() {
    let only_none = [pair("[Tom] saw {Acme}.").labelled("NOTA")];
    for (examples, relations) in [(&[][..], vec![]), (&only_none, vec![]), (&[], vec![Relation::named("r1")])] {
        assert_eq!(MODEL.learn(examples, &relations).err().unwrap().code(), "no_relations");
    }
    for rate in [-0.1, 1.0, f64::NAN] {
        assert_eq!(COMPANIES.classify_all(&[], rate).unwrap_err().code(), "invalid_value");
    }
}
