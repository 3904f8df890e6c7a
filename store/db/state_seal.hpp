#pragma once

#include <cstdint>
#include <filesystem>

// LMDB trusts the head of its file, and falls back in silence to the commit before if the newest looks older.
// So after each commit a small file beside it takes the commit's number, the file's length, and a checksum of
// that head. The seal is not synced: one that is missing or behind the database proves nothing, and passes.
namespace weft::state_seal {

std::filesystem::path path_for(const std::filesystem::path& state);

// By the writer, once it has committed.
void write(const std::filesystem::path& state);

// Before LMDB opens the file. Safe while another process writes. Throws Error.
void check(const std::filesystem::path& state);

}  // namespace weft::state_seal
