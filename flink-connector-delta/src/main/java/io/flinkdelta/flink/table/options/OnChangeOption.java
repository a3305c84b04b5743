package io.flinkdelta.flink.table.options;

import io.flinkdelta.delta.scan.spec.OnChange;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;

/** Reads {@code scan.on-change} together with Spark's boolean switches for the same behaviours. */
final class OnChangeOption {
    private static final Map<OnChange, ConfigOption<Boolean>> SWITCHES = new EnumMap<>(Map.of(
            OnChange.IGNORE_DELETES, DeltaOptions.IGNORE_DELETES,
            OnChange.SKIP_COMMIT, DeltaOptions.SKIP_CHANGE_COMMITS,
            OnChange.RE_EMIT, DeltaOptions.IGNORE_CHANGES,
            OnChange.CHANGE_FEED, DeltaOptions.READ_CHANGE_FEED));

    private OnChangeOption() {}

    /**
     * Returns the DDL's keys that a hint overrides. A switch that a hint turns off overrides only a choice of that same
     * behaviour.
     */
    static Stream<String> overriddenBy(String key, String value, Map<String, String> ddl) {
        List<String> keys = Stream.concat(Stream.of(DeltaOptions.ON_CHANGE), SWITCHES.values().stream())
                .map(ConfigOption::key)
                .toList();
        if (!value.strip().equalsIgnoreCase("false")) {
            return keys.contains(key) ? keys.stream() : Stream.empty();
        }
        String chosen = ddl.getOrDefault(DeltaOptions.ON_CHANGE.key(), "").strip();
        return SWITCHES.entrySet().stream()
                .filter(entry -> entry.getValue().key().equals(key)
                        && entry.getKey().toString().equalsIgnoreCase(chosen))
                .map(entry -> DeltaOptions.ON_CHANGE.key());
    }

    static OnChange parse(OptionReader options) {
        OnChange chosen = options.choice(DeltaOptions.ON_CHANGE);
        ConfigOption<?> chosenBy = options.isSet(DeltaOptions.ON_CHANGE) ? DeltaOptions.ON_CHANGE : null;
        for (Map.Entry<OnChange, ConfigOption<Boolean>> entry : SWITCHES.entrySet()) {
            Boolean isOn = options.flag(entry.getValue()).orElse(null);
            if (isOn != null && chosenBy != null && isOn != (chosen == entry.getKey())) {
                throw options.contradiction(entry.getValue(), chosenBy);
            } else if (isOn != null && isOn) {
                chosen = entry.getKey();
                chosenBy = entry.getValue();
            }
        }
        return chosen;
    }
}
