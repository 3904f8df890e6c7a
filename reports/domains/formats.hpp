#pragma once

#include "reports/domains/graph.hpp"

namespace weft::reports {

enum class DomainFormat { tree, json, dot };

// A drawing, one nested JSON object a line for each seed, or a Graphviz digraph.
std::string format_tree(const DomainTree& tree, DomainFormat format);

// Every link between the tree's domains, with its weight: a list, one JSON object, or a Graphviz digraph.
std::string format_graph(const DomainTree& tree, DomainFormat format);

// "12 domains: 7 reached, 1 unreachable, 4 listed"
std::string describe_totals(const DomainTree& tree);

}  // namespace weft::reports
