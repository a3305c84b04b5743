package io.flinkdelta.flink.table.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.flink.catalog.DeltaCatalogFactory;
import io.flinkdelta.table.DeltaTableSourceFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.Factory;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Holds the manual's tables of options against the factories. */
class DocumentedOptionsTest {
    private static final Pattern NAME = Pattern.compile("`([a-zA-Z][^`]*)`(?![^(]*\\))");

    /** The rows of a page's tables of options, as cells. */
    private static List<List<String>> rows(String page) throws IOException {
        return Pattern.compile("\\| option \\| default .*\\n.*\\n((?:\\|.*\\n)+)")
                .matcher(Files.readString(Path.of("../docs", page)))
                .results()
                .flatMap(table -> table.group(1).lines())
                .map(row -> List.of(row.substring(1).split("\\|", -1)))
                .toList();
    }

    private static Stream<String> names(String cell) {
        return NAME.matcher(cell).results().map(name -> name.group(1));
    }

    private static List<String> keys(Factory factory, String... families) {
        Stream<ConfigOption<?>> options =
                Stream.concat(factory.requiredOptions().stream(), factory.optionalOptions().stream());
        return Stream.concat(options.flatMap(option -> DeltaOptions.spellings(option).stream()), Stream.of(families))
                .toList();
    }

    @Test
    void theSourcesOptionsAndTheirSpellings() throws IOException {
        assertThat(rows("options.md").stream().flatMap(row -> Stream.concat(names(row.get(0)), names(row.get(3)))))
                .containsExactlyInAnyOrderElementsOf(
                        keys(new DeltaTableSourceFactory(), "scan.watermark.*", "fields.<column>.source"));
    }

    @Test
    void eachDefaultIsAValueOfItsOption() throws IOException {
        Map<String, String> defaults = new HashMap<>();
        for (List<String> row : rows("options.md")) {
            Matcher value = Pattern.compile(" `([^`]+)`.*").matcher(row.get(1));
            if (value.matches()) {
                defaults.put(names(row.get(0)).findFirst().orElseThrow(), value.group(1));
            }
        }
        defaults.put("path", "/t");

        assertThat(defaults).hasSizeGreaterThan(10);
        Assertions.assertThatNoException().isThrownBy(() -> TableOptions.parse(defaults, List.of(), ZoneOffset.UTC));
    }

    @Test
    void theCatalogsOptions() throws IOException {
        List<String> documented = Stream.concat(rows("catalog.md").stream(), rows("metastores.md").stream())
                .flatMap(row -> names(row.get(0)))
                .toList();
        List<String> all = keys(new DeltaCatalogFactory(), "table-default.*");

        // The options that a catalog shares with tables are on the page of those.
        assertThat(documented)
                .isSubsetOf(all)
                .containsAll(all.stream()
                        .filter(key -> !keys(new DeltaTableSourceFactory()).contains(key))
                        .toList());
    }
}
