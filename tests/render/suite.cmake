add_dependencies(render_tests weft)
