#include "frontier/witnesses.hpp"

#include "frontier/network_watch.hpp"
#include "store/io/wire.hpp"

namespace weft {

Witnesses::Witnesses(const Transaction& txn) {
  for (wire::Reader in(txn.get(Table::meta, meta_key::probe_targets).value_or("")); !in.done();)
    origins_.emplace_back(in.text());
}

bool Witnesses::has_room() const { return origins_.size() < NetworkWatch::most_witnesses; }

void Witnesses::add(std::string_view origin) {
  if (std::find(origins_.begin(), origins_.end(), origin) != origins_.end()) return;
  if (!has_room()) origins_.pop_front();
  origins_.emplace_back(origin);
}

void Witnesses::save(Transaction& txn) const {
  Buffer out;
  for (const std::string& origin : origins_) wire::put_text(out, origin);
  txn.put(Table::meta, meta_key::probe_targets, out.view());
}

}  // namespace weft
