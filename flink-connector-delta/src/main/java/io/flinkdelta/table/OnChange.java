package io.flinkdelta.table;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a stream does with a commit that deletes or updates rows. */
enum OnChange {
    FAIL(null),
    IGNORE_DELETES(Option.IGNORE_DELETES),
    SKIP_COMMIT(Option.SKIP_CHANGE_COMMITS),
    RE_EMIT(Option.IGNORE_CHANGES),
    CHANGELOG(null),
    CHANGE_FEED(Option.READ_CHANGE_FEED);

    /** Spark's switch for the same behaviour. */
    private final @Nullable Option sparkSwitch;

    OnChange(@Nullable Option sparkSwitch) {
        this.sparkSwitch = sparkSwitch;
    }

    /** The option's own name, and Spark's switches. */
    static List<String> spellings() {
        return Stream.concat(Stream.of(Option.ON_CHANGE), Stream.of(values()).map(mode -> mode.sparkSwitch))
                .filter(Objects::nonNull)
                .map(Option::key)
                .toList();
    }

    static OnChange parse(OptionValues values) {
        Map<String, OnChange> byName = new HashMap<>();
        for (OnChange mode : values()) {
            byName.put(mode.name().toLowerCase(Locale.ROOT).replace('_', '-'), mode);
        }
        Setting<OnChange> chosen = values.find(Option.ON_CHANGE, OptionValues.choice(byName));
        for (OnChange mode : values()) {
            Setting<Boolean> flag =
                    mode.sparkSwitch == null ? null : values.find(mode.sparkSwitch, OptionValues.SWITCH);
            if (flag == null) {
                continue;
            }
            if (chosen != null && flag.value() != (chosen.value() == mode)) {
                throw flag.contradicts(chosen);
            }
            chosen = flag.value() ? flag.withValue(mode) : chosen;
        }
        return chosen == null ? FAIL : chosen.value();
    }
}
