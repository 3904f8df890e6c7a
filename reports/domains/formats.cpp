#include "reports/domains/formats.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <cmath>
#include <set>

#include "core/text.hpp"
#include "store/json_values.hpp"

namespace weft::reports {
namespace {

using Branch = DomainTree::Branch;

// Depth first, without recursion, since a chain of domains can be long. `last` says that no sibling follows.
template <typename Enter, typename Leave>
void traverse(const DomainTree& tree, Enter enter, Leave leave) {
  for (const Branch& root : tree.branches) {
    if (root.depth > 0) break;
    enter(root, true);
    std::vector<std::pair<const Branch*, size_t>> path{{&root, 0}};
    while (!path.empty()) {
      const Branch& branch = *path.back().first;
      const size_t next = path.back().second++;
      if (next < branch.children.size()) {
        path.emplace_back(&tree.branches[branch.children[next]], 0);
        enter(*path.back().first, next + 1 == branch.children.size());
      } else {
        leave(branch);
        path.pop_back();
      }
    }
  }
}

template <typename Visit>
void for_each_link(const DomainTree& tree, Visit visit) {
  std::set<std::string_view> shown;
  for (const Branch& branch : tree.branches) shown.insert(branch.name);
  for (const Branch& branch : tree.branches) {
    for (const auto& link : branch.domain->links) {
      if (shown.contains(link.first)) visit(branch.name, link.first, link.second);
    }
  }
}

// A host may hold a quote, but no backslash or control character, so this suits DOT as well as JSON.
std::string quoted(std::string_view text) { return boost::json::serialize(boost::json::string_view(text)); }

std::string failure_remark(const Domain& domain) {
  if (domain.reach != Reach::unreachable && domain.reach != Reach::skipped) return "";
  return fmt::format("{}: {}", name(domain.reach), domain.reason);
}

std::string json_fields(const Branch& branch) {
  const Domain& domain = *branch.domain;
  return fmt::format(R"("domain":{},"depth":{},"status":"{}","reason":{},"pages":{})", quoted(branch.name),
                     branch.depth, name(domain.reach), boost::json::serialize(text_or_null(domain.reason)),
                     domain.pages);
}

std::string drawn_tree(const DomainTree& tree) {
  std::string out;
  std::vector<std::string_view> indents;
  const auto enter = [&](const Branch& branch, bool last) {
    for (const std::string_view indent : indents) out += indent;
    if (branch.depth > 0) out += last ? "└── " : "├── ";
    const std::string remark = failure_remark(*branch.domain);
    out += printable(branch.name) + (remark.empty() ? "" : "  [" + remark + "]") + "\n";
    indents.emplace_back(branch.depth == 0 ? "" : last ? "    " : "│   ");
  };
  traverse(tree, enter, [&](const Branch&) { indents.pop_back(); });
  return out;
}

std::string json_tree(const DomainTree& tree) {
  std::string out;
  traverse(
      tree,
      [&](const Branch& branch, bool) {
        out += fmt::format(R"({}{{{},"children":[)", out.ends_with('}') ? "," : "", json_fields(branch));
      },
      [&](const Branch& branch) { out += branch.depth == 0 ? "]}\n" : "]}"; });
  return out;
}

std::string json_graph(const DomainTree& tree) {
  std::string out = R"({"domains":[)";
  const auto comma = [&] { return out.ends_with('}') ? "," : ""; };
  for (const Branch& branch : tree.branches) out += fmt::format("{}{{{}}}", comma(), json_fields(branch));
  out += R"(],"links":[)";
  for_each_link(tree, [&](std::string_view from, std::string_view to, uint64_t weight) {
    out += fmt::format(R"({}{{"from":{},"to":{},"weight":{}}})", comma(), quoted(from), quoted(to), weight);
  });
  return out + "]}\n";
}

std::string dot(const DomainTree& tree, std::string_view edges) {
  std::string out = "digraph domains {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n";
  for (const Branch& branch : tree.branches) {
    const std::string remark = failure_remark(*branch.domain);
    out += "  " + quoted(branch.name);
    if (!remark.empty()) {
      out += fmt::format(R"( [label="\N\n{}", color={}, style="rounded,dashed"])", remark,
                         branch.domain->reach == Reach::unreachable ? "red" : "gray");
    }
    out += ";\n";
  }
  return out.append(edges) + "}\n";
}

}  // namespace

std::string format_tree(const DomainTree& tree, DomainFormat format) {
  if (format != DomainFormat::dot) return format == DomainFormat::json ? json_tree(tree) : drawn_tree(tree);
  std::string edges;
  for (const Branch& branch : tree.branches) {
    if (branch.depth > 0)
      edges += fmt::format("  {} -> {};\n", quoted(tree.branches[branch.parent].name), quoted(branch.name));
  }
  return dot(tree, edges);
}

std::string format_graph(const DomainTree& tree, DomainFormat format) {
  if (format == DomainFormat::json) return json_graph(tree);
  std::string edges;
  for_each_link(tree, [&](std::string_view from, std::string_view to, uint64_t weight) {
    edges += format == DomainFormat::tree
                 ? fmt::format("{} -> {}  {}\n", printable(from), printable(to), weight)
                 : fmt::format("  {0} -> {1} [weight={2}, label={2}, penwidth={3:.1f}];\n", quoted(from),
                               quoted(to), weight, 1 + std::log10(weight));
  });
  return format == DomainFormat::tree ? edges : dot(tree, edges);
}

std::string describe_totals(const DomainTree& tree) {
  std::array<uint64_t, reach_names.size()> counts{};
  for (const Branch& branch : tree.branches) ++counts[static_cast<size_t>(branch.domain->reach)];
  const size_t total = tree.branches.size();
  std::string text = fmt::format("{} domain{}", with_commas(total), total == 1 ? "" : "s");
  const char* separator = ":";
  for (size_t reach = counts.size(); reach-- > 0;) {
    if (counts[reach] == 0) continue;
    text += fmt::format("{} {} {}", separator, with_commas(counts[reach]), reach_names[reach]);
    separator = ",";
  }
  return text;
}

}  // namespace weft::reports
