import { useEffect, useState } from "preact/hooks";

const TYPING_PAUSE = 120;

/** The text once it has stood still for a moment, since each search reads the directory. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
