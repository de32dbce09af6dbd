import type { InputHTMLAttributes, VNode } from "preact";

type TextInputProps = InputHTMLAttributes<HTMLInputElement> & { onText(text: string): void };

export const TextInput = ({ onText, ...props }: TextInputProps): VNode => (
  <input autocomplete="off" {...props} onInput={(event) => onText(event.currentTarget.value)} />
);
