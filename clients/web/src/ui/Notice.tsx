import { type Signal, useSignal } from "@preact/signals";
import { type ComponentChildren, createContext, Fragment } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  text: string;
  id?: string;
  /** The label and the action of each button. */
  choices?: [string, () => void][];
  children?: ComponentChildren;
}

/** A remark beside a field or in a form, with optional buttons. The `warning` icon makes it an error. */
export function Notice({ icon, text, id, choices = [], children }: Props) {
  const bad = icon === "warning";
  return (
    <div class={`field-notice ${bad ? "problem" : icon}`} role={bad ? "alert" : "status"}>
      <Icon name={icon} />
      <span id={id}>{text}</span>
      {children}
      {choices.map(([label, run]) => (
        <button key={label} type="button" class="button small" onClick={run}>
          {label}
        </button>
      ))}
    </div>
  );
}

type Raised = Signal<Record<string, ComponentChildren>>;
type Wrap = (notices: ComponentChildren) => ComponentChildren;

const Group = createContext<Raised | null>(null);

/** Draws its fields' notices below the whole group, because a field on a sheet is too small for a notice. */
export function FieldGroup({ wrap, children }: { wrap?: Wrap; children: ComponentChildren }) {
  const raised: Raised = useSignal({});
  return (
    <Group.Provider value={raised}>
      {children}
      <Notices raised={raised} wrap={wrap} />
    </Group.Provider>
  );
}

function Notices({ raised, wrap = (notices) => notices }: { raised: Raised; wrap: Wrap | undefined }) {
  const ids = Object.keys(raised.value).sort();
  return <>{ids.length > 0 && wrap(ids.map((id) => <Fragment key={id}>{raised.value[id]}</Fragment>))}</>;
}

/** Shows `notice`, if there is one, in the nearest `FieldGroup`. */
export function useNotice(id: string, notice: ComponentChildren): void {
  const raised = useContext(Group);
  useLayoutEffect(() => {
    if (!raised || !notice) return;
    raised.value = { ...raised.peek(), [id]: notice };
    return () => {
      const { [id]: _, ...others } = raised.peek();
      raised.value = others;
    };
  });
}
