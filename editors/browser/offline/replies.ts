// What an exported file holds: the daemon's replies, as daemon/web/replies.cpp collected them.

import type {
  ClassTable,
  CollectionList,
  CollectionTypes,
  FlameNode,
  Graph,
  LineList,
  LineRow,
  Listing,
  MethodList,
  Peek,
  RunInfo,
  Sizes,
  Summary,
  Timeline,
  Tree,
  TreeRow,
  TypeList,
} from "../../../protocol/generated/messages.js";

/** Only the larger rows have them. */
interface WithSizes {
  sizes?: Sizes;
}

/** With every node open. */
export interface PrunedTree extends Tree {
  rows: (TreeRow & WithSizes)[];
  hidden_below_percent: number;
}

/** Kept for the larger functions, as far as there is room. */
export interface FunctionDetails {
  key: string;
  callers: PrunedTree;
  callees: PrunedTree;
  peek?: Peek;
  types?: TypeList;
  sizes?: Sizes;
  source?: Listing;
  disasm?: Listing;
}

/** The views of one metric, with or without Just My Code. One that the run cannot show is absent. */
export interface Variant {
  metric: string;
  just_my_code: boolean;
  summary: Summary;
  /** The flame's `all`. */
  root: FlameNode;
  tree: PrunedTree;
  inverted: PrunedTree;
  functions: PrunedTree;
  methods: MethodList;
  lines?: Omit<LineList, "rows"> & { rows: (LineRow & WithSizes)[] };
  graph: Graph;
  sizes?: Sizes;
  types?: TypeList;
  function_details: FunctionDetails[];
  type_details: { key: string; inverted: PrunedTree; sizes?: Sizes }[];
}

export interface Replies {
  run: RunInfo;
  /** The one to start with. */
  metric: string;
  timeline?: Timeline;
  collections?: CollectionList;
  /** Of the first collections, in each unit. */
  collection_types?: CollectionTypes[];
  /** Of the latest snapshots, oldest first. Each is whole, and lists only its own snapshot. */
  classes?: ClassTable[];
  variants: Variant[];
}
