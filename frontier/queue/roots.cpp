#include "frontier/queue/roots.hpp"

#include "store/io/wire.hpp"

namespace weft {

Roots::Roots(const Transaction& txn, Scope& scope) : scope_(scope) {
  txn.scan(Table::roots, {}, [&](Row row) {
    for (wire::Reader in(row.value); !in.done();) {
      const UrlView url(in.text());
      scope.add_root(url, in.number() != 0);
    }
    ++rows_;
    return true;
  });
}

void Roots::add(std::string_view url, bool typed) {
  scope_.add_root(UrlView(url), typed);
  wire::put_text(unsaved_, url);
  wire::put_number(unsaved_, typed ? 1 : 0);
}

void Roots::save(Transaction& txn) {
  if (!unsaved_.empty()) txn.append(Table::roots, wire::key(rows_++), unsaved_.view());
  unsaved_ = {};
}

}  // namespace weft
