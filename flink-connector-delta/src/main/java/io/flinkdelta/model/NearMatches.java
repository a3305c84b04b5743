package io.flinkdelta.model;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/** Suggests what a name that does not exist may have meant. */
@Internal
public final class NearMatches {
    private static final int SHOWN = 3;

    private NearMatches() {}

    /** The nearest of the names, in backticks, for a message. */
    public static String of(String typed, List<String> names) {
        Map<String, Integer> distances = new LinkedHashMap<>();
        for (String name : names) {
            distances.put(name, distance(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)));
        }
        return distances.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(SHOWN)
                .map(entry -> "`" + entry.getKey() + "`")
                .collect(joining(", "));
    }

    /** Levenshtein's edit distance. */
    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
