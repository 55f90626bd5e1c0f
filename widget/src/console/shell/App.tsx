import { useLayoutEffect, useMemo } from "preact/hooks";
import { Desk, DeskContext } from "../desk/desk";
import { Failure } from "../failure";
import { token } from "../session";
import { Announcer } from "../ui/Announcer";
import { Failed, Loading } from "../ui/States";
import { Toasts } from "../ui/Toasts";
import { Login } from "./Login";
import { Shell } from "./Shell";

function SignedIn({ token }: { token: string }) {
  const desk = useMemo(() => new Desk(token), [token]);
  useLayoutEffect(() => () => desk.close(), [desk]);
  if (desk.epoch.value === 0) {
    const offline = desk.link.state.value === "offline";
    return (
      <main class="login">
        {offline ? <Failed error={new Failure("offline")} retry={() => desk.link.reconnect()} /> : <Loading />}
      </main>
    );
  }
  return (
    <DeskContext.Provider value={desk}>
      <Shell />
    </DeskContext.Provider>
  );
}

export function App() {
  return (
    <>
      {token.value ? <SignedIn key={token.value} token={token.value} /> : <Login />}
      <Toasts />
      <Announcer />
    </>
  );
}
