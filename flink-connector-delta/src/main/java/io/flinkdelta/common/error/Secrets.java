package io.flinkdelta.common.error;

import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Takes the credentials out of URIs: a password before the host, and a query such as a signed URL's. */
@Internal
public final class Secrets {
    /** A password may have a slash, as AWS's keys do. Then only the digits of a port tell it from a path. */
    private static final Pattern PASSWORD =
            Pattern.compile("(?<=://)[^/@:\\[\\s]*+:(?:[^/]{0,2000}@|(?!\\d*+/)[^@\\s]{0,2000}+@)");

    private static final Pattern QUERY = Pattern.compile("\\?[\\w-]++=[^\\s']*+");

    private Secrets() {}

    /** Any text, as it may be shown. */
    public static String redact(String text) {
        return QUERY.matcher(withoutPasswords(text)).replaceAll("?...");
    }

    /** The URIs in it still name the same files. */
    public static String withoutPasswords(String text) {
        return PASSWORD.matcher(text).replaceAll("");
    }

    public static boolean containsSecret(String text) {
        return !redact(text).equals(text);
    }
}
