package io.flinkdelta.common.error;

import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Removes credentials from URIs: a password before the host, and a query string such as a signed URL has. */
@Internal
public final class Secrets {
    /**
     * A password may contain a slash, as AWS keys do. A colon followed by digits and a slash is a port, not a password.
     */
    private static final Pattern PASSWORD =
            Pattern.compile("(?<=://)[^/@:\\[\\s]*+:(?:[^/]{0,2000}@|(?!\\d*+/)[^@\\s]{0,2000}+@)");

    private static final Pattern QUERY = Pattern.compile("\\?[\\w-]++=[^\\s']*+");

    private Secrets() {}

    /** Returns the text without passwords and query strings, so that it is safe to show. */
    public static String redact(String text) {
        return QUERY.matcher(withoutPasswords(text)).replaceAll("?...");
    }

    /** Removes only the passwords, so the URIs in the text still name the same files. */
    public static String withoutPasswords(String text) {
        return PASSWORD.matcher(text).replaceAll("");
    }

    public static boolean containsSecret(String text) {
        return !redact(text).equals(text);
    }
}
