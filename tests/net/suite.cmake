target_link_libraries(net_tests PRIVATE OpenSSL::SSL)
target_compile_options(net_tests PRIVATE ${asio_options})
