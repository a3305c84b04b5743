package io.flinkdelta.flink.table.options;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flinkdelta.common.error.NameSuggestions;
import io.flinkdelta.common.error.Secret;
import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.delta.scan.ScanOptions;
import java.net.URI;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads typed values from a table's options. Flink parses each value. This class adds what Flink's
 * {@link Configuration} lacks: spellings of one option must agree, where Flink lets one win in silence, and errors
 * quote an option as the user typed it.
 */
final class OptionReader {
    private final Map<String, String> typed;

    OptionReader(Map<String, String> typed) {
        this.typed = typed;
    }

    /**
     * Fails on a key that is not an option.
     *
     * @param owner starts the error, such as "The Delta source"
     * @param isAlsoAllowed accepts the keys that are no fixed option
     */
    void checkKeys(String owner, List<ConfigOption<?>> options, Predicate<String> isAlsoAllowed) {
        List<String> known = options.stream()
                .flatMap(option -> DeltaOptions.spellings(option).stream())
                .toList();
        for (String key : keys()) {
            if (!known.contains(key) && !isAlsoAllowed.test(key)) {
                throw new ValidationException("%s has no option '%s'. The nearest are %s. Correct it or remove it."
                        .formatted(owner, key, NameSuggestions.nearest(key, known)));
            }
        }
    }

    /**
     * Returns the option's value, or else its default.
     *
     * @param expected completes the error "it must be ..."
     * @param parser returns null or throws for an invalid value
     */
    <T, U> Optional<U> parse(ConfigOption<T> option, String expected, Function<T, @Nullable U> parser) {
        U first = null;
        for (String key : keysOf(option)) {
            U value = parse(option, key, expected, parser);
            if (first != null && !first.equals(value)) {
                throw new ValidationException(
                        ("The options %s and %s are two spellings of one option, with different values. "
                                        + "Remove one. If one is a hint, spell it as the DDL does.")
                                .formatted(quote(option), quote(key)));
            }
            first = value;
        }
        return first != null
                ? Optional.of(first)
                : Optional.ofNullable(option.defaultValue()).map(parser);
    }

    private <T, U> U parse(ConfigOption<T> option, String key, String expected, Function<T, @Nullable U> parser) {
        String text = requireNonNull(typed.get(key));
        U value;
        try {
            T parsed = Configuration.fromMap(Map.of(option.key(), text.strip())).get(option);
            // Flink would take 30 for milliseconds or bytes, where most people mean seconds or megabytes.
            boolean lacksUnit = (parsed instanceof Duration || parsed instanceof MemorySize)
                    && text.strip().matches("\\d+")
                    && !key.endsWith("Millis");
            value = lacksUnit ? null : parser.apply(parsed);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            // The cause is dropped, because the SQL client would print it in place of the error below.
            value = null;
        }
        if (value == null) {
            throw new ValidationException(
                    "The option '%s' is '%s', but it must be %s.".formatted(key, show(key, text), expected));
        }
        return value;
    }

    <T> Optional<T> check(ConfigOption<T> option, String expected, Predicate<T> isValid) {
        return parse(option, expected, value -> isValid.test(value) ? value : null);
    }

    Optional<Boolean> flag(ConfigOption<Boolean> option) {
        return check(option, "one of false, true", value -> true);
    }

    Optional<Integer> atLeast(int min, ConfigOption<Integer> option) {
        return check(option, "a whole number, %d or more".formatted(min), value -> value >= min);
    }

    Optional<Duration> duration(ConfigOption<Duration> option) {
        return check(
                option, "a duration above 0 with its unit, such as 1 s", value -> value.compareTo(Duration.ZERO) > 0);
    }

    Optional<Long> bytes(ConfigOption<MemorySize> option) {
        return check(option, "a size above 0 with its unit, such as 128 mb", value -> value.getBytes() > 0)
                .map(MemorySize::getBytes);
    }

    /** Reads a value that goes into a header or a host name, where a line break would change the request. */
    Optional<String> word(ConfigOption<String> option) {
        return check(option, "one word of printable ASCII characters", text -> text.matches("[!-~]+"));
    }

    Optional<Secret> secret(ConfigOption<String> option) {
        return parse(
                option, "one line that is not empty", text -> text.matches("\\P{Cntrl}+") ? new Secret(text) : null);
    }

    /** Reads a URL, which is HTTPS unless it says otherwise. */
    Optional<URI> httpUrl(ConfigOption<String> option) {
        return parse(option, "an address such as https://host:port, without a password", text -> {
            URI uri = URI.create(text.contains("://") ? text : "https://" + text);
            boolean isHttp = String.valueOf(uri.getScheme()).matches("(?i)https?");
            return isHttp && uri.getHost() != null && uri.getUserInfo() == null && uri.getPort() <= 0xFFFF ? uri : null;
        });
    }

    /** Reads the address of a service, to which paths will be added. It loses any query and final slash. */
    Optional<URI> baseUrl(ConfigOption<String> option) {
        return httpUrl(option)
                .map(uri -> URI.create(uri.getScheme().toLowerCase(Locale.ROOT) + "://" + uri.getRawAuthority()
                        + uri.getRawPath().replaceFirst("/+$", "")));
    }

    /** Takes an option that has a default. */
    <E extends Enum<E>> E choice(ConfigOption<E> option) {
        Stream<String> names = Stream.of(
                        option.defaultValue().getDeclaringClass().getEnumConstants())
                .map(String::valueOf);
        return check(option, oneOf(names), value -> true).orElseThrow();
    }

    static String oneOf(Stream<String> names) {
        return names.map(name -> name.toLowerCase(Locale.ROOT)).sorted().collect(joining(", ", "one of ", ""));
    }

    boolean isSet(ConfigOption<?> option) {
        return !keysOf(option).isEmpty();
    }

    /** The keys that are set, in alphabetical order. */
    Set<String> keys() {
        return new TreeSet<>(typed.keySet());
    }

    private List<String> keysOf(ConfigOption<?> option) {
        return DeltaOptions.spellings(option).stream()
                .filter(typed::containsKey)
                .toList();
    }

    /** Returns text such as {@code 'versionAsOf' = '3'}. */
    String quote(ConfigOption<?> option) {
        if (isSet(option)) {
            return quote(keysOf(option).get(0));
        }
        Object value = option.defaultValue();
        return quote(
                option.key(),
                value instanceof Duration time ? TimeUtils.formatWithHighestUnit(time) : String.valueOf(value));
    }

    private String quote(String key) {
        return quote(key, requireNonNull(typed.get(key)));
    }

    static String quote(String key, String text) {
        return "'" + key + "' = '" + show(key, text) + "'";
    }

    private static String show(String key, String text) {
        return ConnectionOptions.isSecret(key) && !text.isBlank() ? new Secret(text).toString() : Secrets.redact(text);
    }

    /** The error for an option that is of no use without another. */
    ValidationException lacks(ConfigOption<?> given, ConfigOption<?> needed) {
        return new ValidationException(
                "The option %s needs '%s' too. Set that, or remove it.".formatted(quote(given), needed.key()));
    }

    ValidationException contradiction(ConfigOption<?> option, ConfigOption<?> other) {
        return ScanOptions.contradiction(quote(option), quote(other));
    }
}
