package io.flinkdelta.flink.table;

import io.flinkdelta.common.error.Secrets;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/**
 * Keeps credentials out of Flink's errors. When a factory fails, Flink quotes all its options and masks only a few
 * keys. So if an option may hold a credential, the factory succeeds with an object that throws the failure when it is
 * first used.
 */
@Internal
public final class CredentialGuard {
    /** It has the names of the services too, so that it also covers a misspelled key. */
    private static final Pattern SENSITIVE_KEY =
            Pattern.compile("(?i)key|secret|token|passw|credential|sas|auth|unity|s3|glue");

    private CredentialGuard() {}

    public static <T> T create(
            Map<String, String> options, Supplier<T> factory, Function<RuntimeException, T> failingLater) {
        try {
            return factory.get();
        } catch (RuntimeException failure) {
            if (options.entrySet().stream().noneMatch(CredentialGuard::mayBeSecret)) {
                throw failure;
            }
            return failingLater.apply(failure);
        }
    }

    public static boolean mayBeSecret(Map.Entry<String, String> option) {
        return Secrets.containsSecret(option.getValue())
                || SENSITIVE_KEY.matcher(option.getKey()).find();
    }
}
