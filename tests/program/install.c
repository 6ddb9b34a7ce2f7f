#include "support/support.h"

#include <limits.h>
#include <stdlib.h>

#define SAMPLE(part) " " SOURCE_FOLDER "/datasets/sample-" part ".csv "

/* The tree is moved, so that a file which names its prefix fails. */
static void install(void)
{
    enter_scratch_folder();
    /* Without a component, this would overwrite the list of files from a real installation. */
    succeed("cmake --install %s --component Unspecified --prefix $PWD/first && mv first usr && "
            "ln -s $(dirname $(find usr -name libcofi.so)) lib",
            BUILD_FOLDER);
    char path[PATH_MAX];
    setenv("CMAKE_PREFIX_PATH", realpath("usr", path), true);
    setenv("PKG_CONFIG_PATH", realpath("lib/pkgconfig", path), true);
}

/* A sanitized library works only in a sanitized program. */
TestSuite(install, .init = install, .fini = leave_scratch_folder, .disabled = SANITIZED);

static void extract_from_page(const char *language, const char *path)
{
    succeed("sed -n '/^```%s$/,/^```$/ { /^```/!p }' %s/docs/library.md > %s", language,
            SOURCE_FOLDER, path);
}

static void check_example(const char *command)
{
    char expected[256];
    snprintf(
        expected, sizeof expected, "%sRMSE ",
        succeed("usr/bin/cofi train" SAMPLE("train") "-o m --rank 16 --force -q && "
                                                     "usr/bin/cofi recommend m --user 7 -n 3 | awk "
                                                     "-F, 'NR > 1 { print \"item\", $3 }'"));
    double rmse = json_figure(succeed("usr/bin/cofi eval m" SAMPLE("test") "--json"), "rmse");

    const char *shown = succeed("%s" SAMPLE("train") SAMPLE("test") "7", command);
    cr_assert_eq(strstr(shown, expected), shown, "%s", shown);
    cr_assert_float_eq(strtod(shown + strlen(expected), NULL), rmse, 1e-4);
}

Test(install, the_example_builds_with_pkg_config_and_agrees_with_the_program)
{
    extract_from_page("c", "example.c");
    extract_from_page("sh", "build.sh");
    succeed("sh build.sh && c++ -std=c++20 -Wall -Wpedantic -Werror -x c++ example.c -o example++ "
            "$(pkg-config --cflags --libs cofi)");
    check_example("LD_LIBRARY_PATH=lib ./example");
    check_example("LD_LIBRARY_PATH=lib ./example++");
    cr_assert_str_eq(succeed("pkg-config --modversion cofi"), COFI_VERSION "\n");
}

Test(install, the_example_builds_with_find_package_and_agrees_with_the_program)
{
    extract_from_page("c", "example.c");
    extract_from_page("cmake", "CMakeLists.txt");
    succeed("cp example.c example.cc && "
            "sed -n '/example\\.c\\|cofi::/ { s/example/example++/; s/\\.c/.cc/; p }' "
            "CMakeLists.txt > more && "
            "cat more >> CMakeLists.txt && cmake -B build && cmake --build build");
    check_example("build/example");
    check_example("build/example++");
}

Test(install, each_header_compiles_alone_as_c_and_as_cpp)
{
    const char *flags = "-fsyntax-only -Wall -Wextra -Wpedantic -Werror -I usr/include";
    succeed("cc -std=c11 %s -x c usr/include/cofi/*.h", flags);
    succeed("c++ -std=c++11 %s -x c++ usr/include/cofi/*.h", flags);
}

Test(install, the_library_is_versioned_and_exports_just_what_cofi_h_declares)
{
    succeed("cc -E -P -I usr/include usr/include/cofi/cofi.h | grep -v ^typedef | "
            "grep -oP '\\bcofi_\\w+(?=\\()' | sort > declared && grep -x cofi_train declared");
    succeed("nm -D --defined-only lib/libcofi.so | cut -d ' ' -f 3 | sort | diff declared - >&2");
    succeed("version=%s && readelf -d lib/libcofi.so.$version | "
            "grep -F \"soname: [libcofi.so.${version%%.*}]\"",
            COFI_VERSION);
}

Test(install, the_manual_has_each_option_under_its_command)
{
    succeed("sed 's/\\\\[&]//g; s/\\\\f.//g; s/\\\\-/-/g' usr/share/man/man1/cofi.1 > page");
    succeed("set -e; for command in $(cofi --help | awk '/^  / { print $1 }'); do"
            "  sed -n \"/^.SS cofi $command /,/^.S[SH] /p\" page > section;"
            "  for option in $(cofi $command --help | grep -oP '^  (-., |    )\\K--[\\w-]+'); do"
            "    grep -qE -e \"$option([=,]|$)\" section || { echo $command $option >&2; false; };"
            "  done;"
            "done");
    assert_contains(succeed("grep -A 1 -e ^--threads= page"), "--threads=N\nuse at most N threads");
    assert_contains(succeed("grep -A 1 -e ^--solver= page"), "--solver=sgd|gd|");
}

/* `words` are as bash breaks the line, and `word` is what it takes to be completed. */
static const char *offered(const char *words, const char *word)
{
    return succeed("source usr/share/bash-completion/completions/cofi; COMP_WORDS=(cofi %s); "
                   "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                   "_cofi cofi '%s' ${COMP_WORDS[-2]}; echo -n ${COMPREPLY[*]}",
                   words, word);
}

Test(install, bash_completes_commands_options_and_choices)
{
    cr_assert_str_eq(offered("rec", "rec"), "recommend");
    cr_assert_str_eq(offered("train --lambda-p", "--lambda-p"), "--lambda-per-rating");
    cr_assert_str_eq(offered("eval --lambda-p", "--lambda-p"), "");
    cr_assert_str_eq(offered("train --outp", "--outp"), "--output");
    cr_assert_str_eq(offered("train --freeze ''", ""), "items users");
    cr_assert_str_eq(offered("train --freeze =", ""), "items users");
    cr_assert_str_eq(offered("train --freeze = u", "u"), "users");
    cr_assert_str_eq(offered("train --validate ''", ""), "");
    cr_assert_str_eq(offered("nonsense --", "--"), "");
}

Test(install, the_deb_needs_matio_and_nothing_of_cuda_mpi_or_the_tests)
{
    if (run("dpkg-query --status dpkg-dev")->status != 0)
        cr_skip_test("this is not a Debian system");
    succeed("cpack --config %s/CPackConfig.cmake -B $PWD", BUILD_FOLDER);
    const char *depends = succeed("dpkg-deb --field cofi_%s_*.deb Depends", COFI_VERSION);
    assert_contains(depends, "libmatio");
    assert_contains(depends, "libcxsparse");
    cr_assert_eq(
        run("dpkg-deb -f cofi_*.deb Depends | grep -iE 'cuda|mpi|nvidia|criterion|graphblas|-dev'")
            ->status,
        1);
    cr_assert_str_eq(succeed("dpkg-deb --extract cofi_*.deb root && root/usr/bin/cofi --version"),
                     "cofi " COFI_VERSION "\n");
}
