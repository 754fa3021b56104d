package dev.composite.servers;

/** A webhook that answers as Slack's do: with a status, and a word for it. */
public final class FakeChat extends FakeService {
  private volatile Answer answer = new Answer(200, "ok");

  public void answerWith(int status, String body) {
    answer = new Answer(status, body);
  }

  @Override
  Answer answer(Call call) {
    return answer;
  }
}
