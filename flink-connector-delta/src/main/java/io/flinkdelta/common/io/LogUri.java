package io.flinkdelta.common.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URI from the log, decoded exactly once. {@link java.net.URI} cannot parse these, because writers leave spaces and
 * brackets unescaped.
 */
record LogUri(@Nullable String scheme, @Nullable String authority, String path) {
    private static final Pattern ABSOLUTE =
            Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*))?(/.*)", Pattern.DOTALL);
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

    static LogUri parse(String text) {
        Matcher absolute = ABSOLUTE.matcher(text);
        if (!absolute.matches()) {
            return new LogUri(null, null, decode(text));
        }
        String authority = absolute.group(2);
        return new LogUri(
                absolute.group(1),
                authority == null || authority.isEmpty() ? null : decode(authority),
                decode(absolute.group(3)));
    }

    /** Whether the text is a relative path that neither decoding nor normalising changes. */
    static boolean isPlain(String text) {
        char previous = '/';
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '%' || c == ':' || (previous == '/' && (c == '/' || c == '.'))) {
                return false;
            }
            previous = c;
        }
        return true;
    }

    /** Unlike {@link java.net.URLDecoder}, this leaves a plus sign as it is. */
    private static String decode(String text) {
        return ESCAPES.matcher(text).replaceAll(escapes -> {
            byte[] bytes = HexFormat.of().withPrefix("%").parseHex(escapes.group());
            return Matcher.quoteReplacement(new String(bytes, UTF_8));
        });
    }
}
