# Its library lies in a folder of its own, which only the program's RPATH names.
project('layered', 'c')
private = get_option('prefix') / 'lib/layered'
answer = shared_library('answer', 'answer.c', install: true, install_dir: private)
program = executable('layered', 'main.c', link_with: answer, install: true, install_rpath: private)

test('answers', program)
test('reads', find_program('grep'), args: ['-q', 'return 42', files('answer.c')])
test('is_skipped', find_program('sh'), args: ['-c', 'exit 77'])
test('refuses', program, args: ['refuse'], should_fail: true)
