weft_room(net USES core LIBRARIES Boost::headers OpenSSL::SSL PkgConfig::libcares PkgConfig::libnghttp2)
target_compile_options(weft_net PRIVATE ${asio_options})
if(WEFT_SANITIZE)
  # Asio reuses the memory of coroutine frames, which would hide a use after free from the sanitizer.
  target_compile_definitions(weft_net PUBLIC BOOST_ASIO_DISABLE_AWAITABLE_FRAME_RECYCLING)
endif()
