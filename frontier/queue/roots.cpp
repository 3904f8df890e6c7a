#include "frontier/queue/roots.hpp"

#include "store/io/wire.hpp"

namespace weft {

Roots::Roots(const Transaction& txn, Scope& scope) : scope_(scope) {
  txn.scan(Table::roots, {}, [&](Row row) {
    for (wire::Reader in(row.value); !in.done();) {
      const std::string_view url = in.text();
      apply(url, in.below<RootKind>(static_cast<uint64_t>(RootKind::fallback) + 1));
    }
    ++rows_;
    return true;
  });
}

void Roots::apply(std::string_view url, RootKind kind) {
  const bool is_partial = kind == RootKind::part_of_site;
  if ((is_partial || kind == RootKind::other_site) && moves_.count++ == 0)
    moves_ = {1, std::string(url), is_partial};
  scope_.add_root(UrlView(url), kind);
}

void Roots::add(std::string_view url, RootKind kind) {
  apply(url, kind);
  wire::put_text(unsaved_, url);
  wire::put_number(unsaved_, static_cast<uint64_t>(kind));
}

void Roots::save(Transaction& txn) {
  if (!unsaved_.empty()) txn.append(Table::roots, wire::key(rows_++), unsaved_.view());
  unsaved_ = {};
}

}  // namespace weft
