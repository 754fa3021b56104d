package dev.composite.console.access;

import com.nimbusds.common.contenttype.ContentType;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.token.AccessToken;
import com.nimbusds.oauth2.sdk.util.JSONObjectUtils;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoResponse;
import com.nimbusds.openid.connect.sdk.claims.UserInfo;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import dev.composite.config.value.Json;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the console asks a provider directly, and not through a person's browser. */
record BackChannel(SignOn signOn, OIDCProviderMetadata metadata) {
  static final int PATIENCE_MILLISECONDS = 10_000;

  private static final int GROUPS_IN_A_REQUEST = 20;
  private static final String OBJECT_ID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  static BackChannel discover(SignOn signOn) throws IOException, GeneralException {
    return new BackChannel(
        signOn,
        OIDCProviderMetadata.resolve(
            new Issuer(signOn.issuer()), PATIENCE_MILLISECONDS, PATIENCE_MILLISECONDS));
  }

  TokenResponse redeem(AuthorizationCodeGrant grant) throws IOException, ParseException {
    URI endpoint = metadata.getTokenEndpointURI();
    TokenRequest.Builder request =
        signOn.secret().isEmpty()
            ? new TokenRequest.Builder(endpoint, new ClientID(signOn.client()), grant)
            : new TokenRequest.Builder(endpoint, authentication(), grant);
    return OIDCTokenResponseParser.parse(send(request.build().toHTTPRequest()));
  }

  /**
   * Some providers keep a person's name and groups out of the ID token. An answer about anyone else
   * is ignored.
   */
  Map<String, Object> userInfo(AccessToken token, String subject)
      throws IOException, ParseException {
    URI endpoint = metadata.getUserInfoEndpointURI();
    if (endpoint == null) {
      return Map.of();
    }
    UserInfoResponse response =
        UserInfoResponse.parse(send(new UserInfoRequest(endpoint, token).toHTTPRequest()));
    UserInfo info = response.indicatesSuccess() ? response.toSuccessResponse().getUserInfo() : null;
    return info != null && info.getSubject().getValue().equals(subject)
        ? info.toJSONObject()
        : Map.of();
  }

  /**
   * Those of some groups that Microsoft Graph finds the token's owner in. The link in Entra ID's
   * token may name a retired service, so Graph is asked where it serves UserInfo. The access token
   * then goes to no other host.
   */
  List<String> memberships(AccessToken token, List<String> groups)
      throws IOException, ParseException {
    List<String> ids = groups.stream().filter(group -> group.matches(OBJECT_ID)).toList();
    if (ids.isEmpty() || metadata.getUserInfoEndpointURI() == null) {
      throw new IOException("only Microsoft Graph can be asked, and only by a group's object id");
    }
    URI endpoint = metadata.getUserInfoEndpointURI().resolve("/v1.0/me/checkMemberGroups");
    List<String> found = new ArrayList<>();
    for (int first = 0; first < ids.size(); first += GROUPS_IN_A_REQUEST) {
      List<String> asked = ids.subList(first, Math.min(ids.size(), first + GROUPS_IN_A_REQUEST));
      HTTPRequest request = new HTTPRequest(HTTPRequest.Method.POST, endpoint);
      request.setAuthorization(token.toAuthorizationHeader());
      request.setEntityContentType(ContentType.APPLICATION_JSON);
      request.setBody(Json.write(Map.of("groupIds", asked)));
      HTTPResponse response = send(request);
      if (!response.indicatesSuccess()) {
        throw new IOException("Microsoft Graph answers " + response.getStatusCode());
      }
      found.addAll(JSONObjectUtils.getStringList(response.getBodyAsJSONObject(), "value"));
    }
    return found;
  }

  /** Basic is the default of a provider that lists no methods. */
  private ClientAuthentication authentication() {
    ClientID client = new ClientID(signOn.client());
    List<ClientAuthenticationMethod> methods = metadata.getTokenEndpointAuthMethods();
    boolean needsPost =
        methods != null
            && methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_POST)
            && !methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC);
    return needsPost
        ? new ClientSecretPost(client, new Secret(signOn.secret()))
        : new ClientSecretBasic(client, new Secret(signOn.secret()));
  }

  private static HTTPResponse send(HTTPRequest request) throws IOException {
    request.setConnectTimeout(PATIENCE_MILLISECONDS);
    request.setReadTimeout(PATIENCE_MILLISECONDS);
    request.setFollowRedirects(false);
    return request.send();
  }
}
