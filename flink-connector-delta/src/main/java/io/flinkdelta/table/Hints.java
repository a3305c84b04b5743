package io.flinkdelta.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Lets a query hint override the DDL when the two spell an option differently. */
final class Hints {
    private Hints() {}

    /**
     * Drops the DDL's spellings of each option that a hint sets.
     *
     * @param merged the DDL's options with the hints on top
     * @param ddl the DDL's alone, or none if they are unknown
     */
    static Map<String, String> resolve(Map<String, String> merged, Map<String, String> ddl) {
        Map<String, String> resolved = new HashMap<>(merged);
        Predicate<String> isHinted =
                key -> merged.containsKey(key) && !merged.get(key).equals(ddl.get(key));
        for (List<String> spellings : synonyms()) {
            if (spellings.stream().anyMatch(isHinted)) {
                spellings.stream().filter(isHinted.negate()).forEach(resolved::remove);
            }
        }
        return resolved;
    }

    private static List<List<String>> synonyms() {
        List<List<String>> synonyms = new ArrayList<>();
        for (Option option : Option.values()) {
            synonyms.add(option.spellings());
        }
        synonyms.add(OnChangeOption.spellings());
        return synonyms;
    }
}
