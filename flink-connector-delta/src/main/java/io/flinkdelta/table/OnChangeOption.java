package io.flinkdelta.table;

import io.flinkdelta.split.OnChange;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The option {@code scan.on-change}, and Spark's switches for the same behaviours. */
final class OnChangeOption {
    private static final Map<OnChange, Option> SWITCHES = new EnumMap<>(Map.of(
            OnChange.IGNORE_DELETES, Option.IGNORE_DELETES,
            OnChange.SKIP_COMMIT, Option.SKIP_CHANGE_COMMITS,
            OnChange.RE_EMIT, Option.IGNORE_CHANGES,
            OnChange.CHANGE_FEED, Option.READ_CHANGE_FEED));

    private OnChangeOption() {}

    /** The keys that a hint takes out of the DDL. A switch that is turned off overrides only the choice of its own behaviour. */
    static Stream<String> overriddenBy(String key, String value, Map<String, String> ddl) {
        List<String> keys = Stream.concat(Stream.of(Option.ON_CHANGE), SWITCHES.values().stream())
                .map(Option::key)
                .toList();
        if (!value.strip().equalsIgnoreCase("false")) {
            return keys.contains(key) ? keys.stream() : Stream.empty();
        }
        String chosen = ddl.getOrDefault(Option.ON_CHANGE.key(), "").strip();
        return SWITCHES.entrySet().stream()
                .filter(entry -> entry.getValue().key().equals(key)
                        && entry.getKey().key().equalsIgnoreCase(chosen))
                .map(entry -> Option.ON_CHANGE.key());
    }

    static OnChange parse(OptionValues values) {
        Map<String, OnChange> byName =
                Stream.of(OnChange.values()).collect(Collectors.toMap(OnChange::key, mode -> mode));
        Setting<OnChange> chosen = values.find(Option.ON_CHANGE, OptionValues.choice(byName));
        for (Map.Entry<OnChange, Option> entry : SWITCHES.entrySet()) {
            Setting<Boolean> flag = values.find(entry.getValue(), OptionValues.SWITCH);
            if (flag == null) {
                continue;
            }
            if (chosen != null && flag.value() != (chosen.value() == entry.getKey())) {
                throw flag.contradicts(chosen);
            }
            chosen = flag.value() ? flag.withValue(entry.getKey()) : chosen;
        }
        return chosen == null ? OnChange.FAIL : chosen.value();
    }
}
