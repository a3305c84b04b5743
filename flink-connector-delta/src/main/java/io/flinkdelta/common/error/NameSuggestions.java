package io.flinkdelta.common.error;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.flink.annotation.Internal;

/** Suggests existing names for a misspelled one. */
@Internal
public final class NameSuggestions {
    private static final int MAX_SUGGESTIONS = 3;

    private NameSuggestions() {}

    /** Returns the most similar names, in backticks, for an error message. */
    public static String nearest(String typed, List<String> names) {
        Map<String, Integer> distances = new LinkedHashMap<>();
        for (String name : names) {
            distances.put(
                    name,
                    LevenshteinDistance.getDefaultInstance()
                            .apply(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)));
        }
        return distances.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(MAX_SUGGESTIONS)
                .map(entry -> "`" + entry.getKey() + "`")
                .collect(joining(", "));
    }
}
