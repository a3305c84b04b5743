package io.flinkdelta.e2e;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the tables that the SQL client prints. */
final class Tableau {
    private Tableau() {}

    /** The rows of every table, without the headers, as comma-separated cells. */
    static List<String> rows(String output) {
        List<String> rows = new ArrayList<>();
        int rules = 0;
        for (String line : output.lines().toList()) {
            if (line.endsWith("-+")) {
                rules++;
            } else if (line.startsWith("|") && rules % 3 == 2) {
                rows.add(Stream.of(line.substring(1).split("\\|"))
                        .map(String::strip)
                        .collect(joining(", ")));
            }
        }
        return rows;
    }
}
