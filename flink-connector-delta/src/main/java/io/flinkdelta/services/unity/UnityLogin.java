package io.flinkdelta.services.unity;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.flinkdelta.common.error.Secret;
import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.common.io.ServiceException;
import io.unitycatalog.client.auth.TokenProvider;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** How requests to Unity Catalog are authenticated. */
@Internal
public sealed interface UnityLogin extends Serializable {
    /** Returns the bearer token for a request, or null to send none. */
    @Nullable Secret accessToken() throws IOException;

    /** Drops a token that the server has refused, and returns whether another can be had. */
    boolean discardToken();

    /** Returns sentences on what to do if the server does not accept this login. */
    String remedy();

    /** No login, for a server without authorization. */
    record None() implements UnityLogin {
        @Override
        public @Nullable Secret accessToken() {
            return null;
        }

        @Override
        public boolean discardToken() {
            return false;
        }

        @Override
        public String remedy() {
            return "No token was sent. Set 'unity.token' or the 'unity.oauth.*' options, or put the token into the configuration as 'delta.secrets.<host>.unity.token'.";
        }
    }

    /** A personal access token. */
    record Token(Secret accessToken) implements UnityLogin {
        @Override
        public boolean discardToken() {
            return false;
        }

        @Override
        public String remedy() {
            return "The token is wrong or has expired. Set a valid 'unity.token', or use 'unity.oauth.*', whose tokens are renewed.";
        }
    }

    /** OAuth client credentials. Unity's own client gets the tokens, and renews each before it expires. */
    record OAuth(URI uri, String clientId, Secret clientSecret, String scope) implements UnityLogin {
        private static final Pattern STATUS = Pattern.compile("HTTP status: (\\d{3})");

        /** All tasks of a JVM share a provider. An idle one is dropped, because it has a thread. */
        private static final LoadingCache<OAuth, TokenProvider> PROVIDERS = Caffeine.newBuilder()
                .expireAfterAccess(Duration.ofMinutes(10))
                .scheduler(Scheduler.systemScheduler())
                .build(login -> TokenProvider.create(Map.of(
                        "type",
                        "oauth",
                        "oauth.uri",
                        login.uri.toString(),
                        "oauth.clientId",
                        login.clientId,
                        "oauth.clientSecret",
                        login.clientSecret.value(),
                        "oauth.scope",
                        login.scope)));

        @Override
        public Secret accessToken() throws ServiceException {
            try {
                return new Secret(PROVIDERS.get(this).accessToken());
            } catch (RuntimeException e) {
                // Only the status is quoted, because the library's message has the whole response.
                Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
                Matcher status = STATUS.matcher(String.valueOf(cause.getMessage()));
                boolean isAnswer = status.find();
                boolean isRefusal = isAnswer && status.group(1).matches("40[013]");
                throw new ServiceException(
                        isRefusal ? ServiceException.Kind.FINAL : ServiceException.Kind.UNAVAILABLE,
                        "%s has given no token (%s). Check 'unity.oauth.uri', 'unity.oauth.client-id' and 'unity.oauth.client-secret'."
                                .formatted(
                                        Secrets.redact(uri.toString()),
                                        isAnswer
                                                ? "HTTP " + status.group(1)
                                                : cause.getClass().getSimpleName()));
            }
        }

        @Override
        public boolean discardToken() {
            PROVIDERS.invalidate(this);
            return true;
        }

        @Override
        public String remedy() {
            return "Check that this server trusts the tokens of 'unity.oauth.uri', and knows the client '%s'."
                    .formatted(clientId);
        }
    }
}
