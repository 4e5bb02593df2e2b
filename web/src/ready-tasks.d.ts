declare module "virtual:ready-tasks" {
  const tasks: {
    id: string;
    name: string;
    relations: import("./state/shapes").RelationMap;
    examples: import("./state/shapes").Example[];
    pairs: import("./state/shapes").Pair[];
    text: string;
  }[];
  export default tasks;
}
