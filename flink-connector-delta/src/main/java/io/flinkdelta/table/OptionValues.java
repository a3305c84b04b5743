package io.flinkdelta.table;

import io.flinkdelta.model.Secrets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/** Parses the options as they were typed, under any of their spellings. */
final class OptionValues {
    /** A way to write a value. The parser throws an unchecked exception on any other text. */
    record Syntax<T>(String expected, Function<String, T> parser) {}

    static final Syntax<String> PATH = new Syntax<>("a URI or a local path", text -> require(text, !text.isEmpty()));
    static final Syntax<Long> VERSION = number("a version number, 0 or more", 0, Long.MAX_VALUE);
    static final Syntax<Long> POSITIVE = number("a whole number, 1 or more", 1, Integer.MAX_VALUE);
    static final Syntax<Long> COUNT = number("a whole number, 0 or more", 0, Integer.MAX_VALUE);
    static final Syntax<Boolean> SWITCH = choice(Map.of("true", true, "false", false));
    static final Syntax<ZoneId> ZONE = new Syntax<>("a time zone, such as UTC or Europe/Paris", ZoneNames::parse);
    static final Syntax<Long> SIZE = new Syntax<>(
            "a size above 0, such as 128 mb",
            text -> require(MemorySize.parseBytes(text), MemorySize.parseBytes(text) > 0));
    static final Syntax<Duration> INTERVAL = new Syntax<>(
            "a duration above 0, such as 1 s",
            text -> require(
                    TimeUtils.parseDuration(text),
                    !TimeUtils.parseDuration(text).isZero()));

    private final Map<String, String> typed;

    OptionValues(Map<String, String> typed) {
        this.typed = typed;
    }

    /** Enumerated values, which match in any letter case. */
    static <T> Syntax<T> choice(Map<String, T> values) {
        return new Syntax<>("one of " + String.join(", ", new TreeSet<>(values.keySet())), text -> {
            T value = values.get(text.toLowerCase(Locale.ROOT));
            if (value == null) {
                throw new IllegalArgumentException("No such choice");
            }
            return value;
        });
    }

    private static Syntax<Long> number(String expected, long min, long max) {
        return new Syntax<>(expected, text -> {
            long value = Long.parseLong(text);
            return require(value, min <= value && value <= max);
        });
    }

    private static <T> T require(T value, boolean isInRange) {
        if (!isInRange) {
            throw new IllegalArgumentException("Out of range");
        }
        return value;
    }

    /** Returns null if the option is not set. Spellings that are both set must agree. */
    <T> @Nullable Setting<T> find(Option option, Syntax<T> syntax) {
        Setting<T> found = null;
        for (String key : option.spellings()) {
            String text = typed.get(key);
            if (text == null) {
                continue;
            }
            Setting<T> setting = parse(key, text, syntax);
            if (found != null && !found.value().equals(setting.value())) {
                throw new ValidationException(("The options %s and %s are two spellings of one option, with different"
                                + " values. Remove one. If one is a hint, spell it as the DDL does.")
                        .formatted(found, setting));
            }
            found = found == null ? setting : found;
        }
        return found;
    }

    <T> T get(Option option, Syntax<T> syntax, T ifUnset) {
        Setting<T> setting = find(option, syntax);
        return setting == null ? ifUnset : setting.value();
    }

    static <T> Setting<T> parse(String key, String text, Syntax<T> syntax) {
        try {
            return new Setting<>(key, text, syntax.parser().apply(text.strip()));
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            // No cause: the SQL client would print it in place of this.
            throw new ValidationException("The option '%s' is '%s', but it must be %s."
                    .formatted(key, Secrets.hide(text), syntax.expected()));
        }
    }
}
