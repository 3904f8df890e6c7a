#pragma once

#include <vector>

#include "engine/net/connection_pool.hpp"

namespace weft::net {

struct Dialled {
  std::shared_ptr<Stream> stream;  // Null if there is a fault.
  std::optional<Address> address;
  Fault fault;
};

// Opens a TCP connection to the first of `addresses` that answers, by "Happy Eyeballs" (RFC 8305 5). Each
// address gets a head start on the next, and earlier attempts go on meanwhile. An address that drops packets
// therefore costs a quarter of a second, and not the whole time-out.
//
// If `late` is given, the addresses that it yields join the race, and the race is not lost before they come.
Awaitable<Dialled> dial(Executor executor, ConnectionPool& pool, std::vector<Address> addresses,
                        uint16_t port, Instant deadline, Awaitable<std::vector<Address>> late = {});

}  // namespace weft::net
