package io.flinkdelta.services.storage;

import io.flinkdelta.common.error.Secret;
import io.flinkdelta.common.io.ServiceException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;

/** An AWS access key. The session token is null unless the key is temporary. */
@Internal
public record AwsKeys(
        String accessKey, Secret secretKey, @Nullable Secret sessionToken) implements Serializable {
    /** It looks for nothing until it is used, and then renews its credentials itself. */
    private static final AwsCredentialsProvider ENVIRONMENT =
            DefaultCredentialsProvider.builder().build();

    /**
     * Returns the given keys, or else those of the SDK's default chain.
     *
     * @param prefix starts the names of the options that would give keys, such as "s3"
     */
    public static AwsCredentials resolve(@Nullable AwsKeys keys, String prefix) throws ServiceException {
        if (keys != null) {
            return keys.sessionToken == null
                    ? AwsBasicCredentials.create(keys.accessKey, keys.secretKey.value())
                    : AwsSessionCredentials.create(keys.accessKey, keys.secretKey.value(), keys.sessionToken.value());
        }
        try {
            return ENVIRONMENT.resolveCredentials();
        } catch (SdkException e) {
            ServiceException failure = new ServiceException(
                    ServiceException.Kind.UNAVAILABLE,
                    "The environment has no AWS credentials. Give this machine a role or a profile, or set '%s.access-key' and '%1$s.secret-key'."
                            .formatted(prefix));
            failure.addSuppressed(e);
            throw failure;
        }
    }

    /** Removes the secrets from text that a server has sent. */
    public static String hideIn(String text, AwsCredentials credentials) {
        String rest = new Secret(credentials.secretAccessKey()).hideIn(text);
        return credentials instanceof AwsSessionCredentials session
                ? new Secret(session.sessionToken()).hideIn(rest)
                : rest;
    }
}
