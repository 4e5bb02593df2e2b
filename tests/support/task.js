// A task that is short enough for a software GPU, and easy enough for any trained model.

export const task = {
  examples: [
    { text: "Ines Varga founded Tidewell.", head: "Ines Varga", tail: "Tidewell", relation: "founded" },
    { text: "Norbank is based in Oslo.", head: "Norbank", tail: "Oslo", relation: "based in" },
  ],
};

export const pairs = [
  { text: "Li Wen founded Kestrel.", head: "Li Wen", tail: "Kestrel" },
  { text: "Finch Pay is based in Dublin.", head: "Finch Pay", tail: "Dublin" },
];

export const expected = ["founded", "based in"];

export function relationsOf(answers) {
  return answers.map((answer) => answer.relation);
}
