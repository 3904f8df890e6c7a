#include "store/seen/seen_progress.hpp"

#include "store/io/tagged_fields.hpp"

namespace weft {

SeenProgress SeenProgress::load(const Transaction& txn) {
  SeenProgress progress;
  const auto stored = txn.get(Table::meta, meta_key::seen_set);
  if (!stored) return progress;
  wire::Reader in(*stored);
  progress.next_to_merge = in.fixed<uint64_t>();
  for (PerPartition* list : {&progress.old, &progress.young, &progress.merged_before}) {
    for (uint64_t& number : *list) number = in.fixed<uint64_t>();
  }
  wire::skip_tagged_fields(in);
  return progress;
}

void SeenProgress::save(Transaction& txn) const {
  Buffer out;
  wire::put_fixed64(out, next_to_merge);
  for (const PerPartition* list : {&old, &young, &merged_before}) {
    for (const uint64_t number : *list) wire::put_fixed64(out, number);
  }
  txn.put(Table::meta, meta_key::seen_set, out.view());
}

}  // namespace weft
