#include "engine/cluster/board.hpp"

#include <charconv>

#include "core/hash.hpp"
#include "store/io/wire.hpp"

namespace weft::cluster {

Board read_board(const Reply& reply, uint32_t shards) {
  Board board(shards);
  for (size_t i = 0; i + 1 < reply.items.size(); i += 2) {
    const std::string& field = reply.items[i].text;
    const std::string& value = reply.items[i + 1].text;
    uint16_t shard = 0;
    if (std::from_chars(field.data(), field.data() + field.size(), shard).ec != std::errc() ||
        value.size() != sizeof(Report)) {
      throw wire::Malformed();
    }
    board.resize(std::max<size_t>(board.size(), shard + 1));
    board[shard] = wire::Reader(value).fixed<Report>();
  }
  return board;
}

uint64_t mark(uint32_t from, uint32_t to, uint64_t batches) {
  return batches == 0 ? 0 : hash64(wire::key(from, to, batches));
}

bool is_finished(const Board& board) {
  uint64_t balance = 0;
  for (const auto& report : board) {
    if (!report || !report->idle) return false;
    balance += report->balance;
  }
  return balance == 0;
}

bool is_vacated(const Board& board) {
  uint32_t left = 0;
  for (const auto& report : board) {
    if (!report) continue;
    if (report->presence != Presence::finished && report->presence != Presence::at_limit) return false;
    ++left;
  }
  return left > 0 && board[0] && board[0]->shards == left;
}

}  // namespace weft::cluster
