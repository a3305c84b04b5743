package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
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
            List.of(ON_S3, "docs/credentials.md", "docs/metastores.md", "docs/unity-catalog.md");

    private static final Pattern BLOCK = Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL);

    /** Returns the pages that have SQL, except those that the tests of a server run. */
    static List<String> pages() throws IOException {
        List<String> pages = new ArrayList<>(List.of("README.md"));
        try (Stream<Path> files = Files.list(Path.of("../docs"))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                pages.addAll(
                        BLOCK.matcher(Files.readString(file)).find()
                                ? List.of("docs/" + file.getFileName())
                                : List.of());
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
        List<String> found = new ArrayList<>();
        for (String statement : text.strip().split(";\\s*", -1)) {
            Matcher setting = Pattern.compile("SET '(.*)' = '(.*)'").matcher(statement);
            if (setting.matches()) {
                session.set(setting.group(1), setting.group(2));
            } else if (!statement.isEmpty()) {
                session.rows(statement).stream()
                        .filter(row -> !row.equals("OK"))
                        .forEach(found::add);
            }
        }
        assertThat(found).isNotEmpty().isEqualTo(rows);
    }

    static DocumentedSql of(String page) throws IOException {
        Path root = Path.of("..").toAbsolutePath().normalize();
        Map<Boolean, List<String>> byIsComment = BLOCK.matcher(Files.readString(root.resolve(page)))
                .results()
                .flatMap(block -> block.group(1).lines())
                .collect(Collectors.partitioningBy(line -> line.startsWith("-- ")));
        return new DocumentedSql(
                String.join("\n", byIsComment.get(false)).replace("'examples", "'" + root + "/examples") + "\n",
                byIsComment.get(true).stream().map(line -> line.substring(3)).toList());
    }
}
