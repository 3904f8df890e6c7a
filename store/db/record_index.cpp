#include "store/db/record_index.hpp"

#include "store/io/wire.hpp"

namespace weft::record_index {

void add_block(Transaction& txn, BlockPlace place, uint32_t records) {
  txn.append(Table::blocks, wire::key(place.first + records - 1), wire::bytes_of(place));
}

BlockPlace block_of(const Transaction& txn, RecordId id) {
  const auto row = txn.at_or_after(Table::blocks, wire::key(id));
  if (!row) throw Error("the crawl has no record number " + std::to_string(id));
  return wire::Reader(row->value).fixed<BlockPlace>();
}

void supersede(Transaction& txn, RecordId old, RecordId successor) {
  txn.put(Table::superseded, wire::key(old), wire::bytes_of(successor));
}

std::optional<RecordId> replacement(const Transaction& txn, RecordId id) {
  const auto row = txn.get(Table::superseded, wire::key(id));
  return row ? std::optional(wire::Reader(*row).fixed<RecordId>()) : std::nullopt;
}

std::vector<RecordId> superseded(const Transaction& txn, RecordId first, RecordId last, RecordId view_end) {
  std::vector<RecordId> ids;
  txn.scan(Table::superseded, wire::key(first), [&](Row row) {
    const RecordId id = wire::Reader(row.key).key_part();
    if (id < last && wire::Reader(row.value).fixed<RecordId>() < view_end) ids.push_back(id);
    return id < last;
  });
  return ids;
}

}  // namespace weft::record_index
