package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The SQL blocks of a page.
 *
 * @param rows the expected rows, which the page shows as SQL comments
 */
record DocumentedSql(String script, List<String> rows) {
    static final String ON_S3 = "docs/getting-started.md";

    private static final List<String> NEEDING_SERVERS =
            List.of(ON_S3, "docs/credentials.md", "docs/database.md", "docs/metastores.md", "docs/unity-catalog.md");

    /** Returns the pages that have SQL, except those that the tests of a server run. */
    static List<String> pages() throws IOException {
        List<String> pages = new ArrayList<>(List.of("README.md"));
        try (Stream<Path> files = Files.list(Path.of("../docs"))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                String page = "docs/" + file.getFileName();
                if (!blocks(page, "sql").isEmpty()) {
                    pages.add(page);
                }
            }
        }
        pages.removeAll(NEEDING_SERVERS);
        return pages;
    }

    /** Runs the script, with the page's example names replaced, and compares its rows with the page's. */
    void check(Session session, Map<String, String> replacements) {
        String text = script;
        for (Map.Entry<String, String> replacement : replacements.entrySet()) {
            assertThat(text).contains(replacement.getKey());
            text = text.replace(replacement.getKey(), replacement.getValue());
        }
        assertThat(session.script(text)).isNotEmpty().isEqualTo(rows);
    }

    static DocumentedSql of(String page) throws IOException {
        Path root = Path.of("..").toAbsolutePath().normalize();
        Map<Boolean, List<String>> byIsComment = blocks(page, "sql").stream()
                .flatMap(String::lines)
                .collect(Collectors.partitioningBy(line -> line.startsWith("-- ")));
        return new DocumentedSql(
                String.join("\n", byIsComment.get(false)).replace("'examples", "'" + root + "/examples") + "\n",
                byIsComment.get(true).stream().map(line -> line.substring(3)).toList());
    }

    /** Returns the text of each code block of a page that is in the language. */
    static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("..", page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
